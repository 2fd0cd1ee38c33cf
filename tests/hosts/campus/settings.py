import os
from pathlib import Path

from tests.hosts.ordinary import LOGGING, MIDDLEWARE, TEMPLATES  # noqa: F401

DATA = Path(os.environ["CAMPUS_DATA"])
SECRET_KEY = "for tests alone"
ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = "tests.hosts.campus.urls"
AUTH_USER_MODEL = "campus.Person"
LOGIN_URL = "/enter/"
STATIC_URL = "assets/"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"

INSTALLED_APPS = [
    "tests.hosts.campus",
    "cies_app",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / "campus.sqlite3",
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30},
    }
}
STORAGES = {
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    "vault": {"BACKEND": "tests.hosts.campus.vault.Vault", "OPTIONS": {"folder": DATA / "vault"}},
}

CIES = {"ADAPTER": "tests.hosts.campus.adapter.CampusAdapter", "STORAGE": "vault"}
