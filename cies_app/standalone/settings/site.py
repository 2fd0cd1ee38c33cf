"""The site itself: its data, its address and what it runs on."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import global_settings

from cies_app.standalone.data_folder import DEFAULT_SITE, DataFolder
from cies_app.standalone.settings import servers, variables
from grading.content.llm.server import Server
from grading.errors import BadInput

DATA_FOLDER = DataFolder(Path(os.environ.get("CIES_DATA") or DEFAULT_SITE).resolve())
DATA_FOLDER.create()
# The demo's passwords are public, so it never reaches a real site's servers.
_given = {} if DATA_FOLDER.is_demo else {name: text for name, text in os.environ.items() if text}
SHARES_DATABASE = "CIES_DATABASE_URL" in _given
if SHARES_DATABASE or "CIES_SECRET_KEY" in _given:
    SECRET_KEY = servers.shared_secret_key()
else:
    SECRET_KEY = DATA_FOLDER.secret("secret_key")
DEBUG = False

INSTALLED_APPS = [
    "cies_app.standalone",
    "cies_app",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "cies_app.standalone.serving.headers.browser_policies",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "cies_app.standalone.urls"

DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_FOLDER.database,
        "OPTIONS": {
            # A transaction that reads first and writes later fails at once if another wrote in
            # between; one that takes the write lock at its start waits its turn.
            "transaction_mode": "IMMEDIATE",
            # Long enough to outlast the rewriting of a large file after an erasure.
            "timeout": 600,
            # FULL, so that a receipt outlasts a power cut.
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
            ),
        },
    }
}
if SHARES_DATABASE:
    DATABASES["default"] = servers.database()
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CIES: dict[str, Any] = {
    "PRIVATE_ROOT": DATA_FOLDER.media,
    "DELIVERY": os.environ.get("CIES_DELIVERY", "django"),
    "SITE_URL": os.environ.get("CIES_URL", "").rstrip("/") or None,
    "UPLOAD_ROOT": _given.get("CIES_UPLOADS"),
    "METRICS_TOKEN": _given.get("CIES_METRICS_TOKEN"),
    "LLM": asdict(_llm) if (_llm := Server.from_environment(_given)) else None,
    **variables.numbers(_given),
}
if "CIES_BROKER_URL" in _given:
    BROKER_URL = servers.broker_url()
    CIES["BROKER"] = "cies_app.standalone.broker.get_broker"
if "CIES_STORAGE_URL" in _given:
    if CIES["DELIVERY"] != "django":
        raise BadInput("CIES_DELIVERY", "cannot be used with CIES_STORAGE_URL")
    STORAGES = {**global_settings.STORAGES, "cies": servers.bucket()}
    CIES["STORAGE"] = "cies"
FILE_UPLOAD_TEMP_DIR = DATA_FOLDER.scratch
# The pages that take files ask for the disk themselves, once they know who is sending. With
# Django's default, anybody could fill it through the sign-in form.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]

_themes = variables.themes(os.environ)
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [folder / "templates" for folder in _themes],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "static/"
STATICFILES_DIRS = [folder / "static" for folder in _themes]
# Served from where they are installed, so there is no collectstatic step to forget.
WHITENOISE_USE_FINDERS = True

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{validator}"}
    for validator in (
        "UserAttributeSimilarityValidator",
        "MinimumLengthValidator",
        "CommonPasswordValidator",
        "NumericPasswordValidator",
    )
]
# Cookies ignore the port, so a demo would otherwise sign people out of a site beside it.
SESSION_COOKIE_NAME = "cies_demo_session" if DATA_FOLDER.is_demo else "cies_session"

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
_public = urlsplit(os.environ.get("CIES_URL", ""))
if _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # For this host alone: subdomains and preloading would bind the school's other sites too.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True

globals().update(variables.mail(_given))
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = os.environ.get("CIES_EMAIL_FROM") or f"cies@{_public.hostname or 'localhost'}"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = variables.time_zone(os.environ)

# With DEBUG off, Django's default is to mail errors to ADMINS and print nothing.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "cies_app.standalone.logs.Discreet",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "cies_app": {"level": "INFO"},
        "django.request": {"level": "ERROR"},
        # Dramatiq tells of the same faults in one line.
        "pika": {"level": "CRITICAL"},
    },
}
