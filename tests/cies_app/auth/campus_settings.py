"""The host with UUID keys, no user names and a URL prefix, after it has added a directory."""

import json
import os

from tests.hosts.campus import settings as campus
from tests.hosts.campus.settings import *  # noqa: F403

AUTHENTICATION_BACKENDS = ["cies_app.auth.backends.AccountBackend"]
MIDDLEWARE = [*campus.MIDDLEWARE, "cies_app.auth.attempts.SignInMiddleware"]
CIES = {**campus.CIES, **json.loads(os.environ["CAMPUS_SIGN_IN"])}
ALLOWED_HOSTS = ["testserver"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
