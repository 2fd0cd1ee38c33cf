"""The tests' settings, on the PostgreSQL server whose port the environment gives."""

import os

from tests.settings import *  # noqa: F403

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "HOST": "127.0.0.1",
        "PORT": os.environ["TEST_POSTGRES_PORT"],
        "NAME": "postgres",
        "USER": "cies",
    }
}
