import os

import environ

from tests.hosts.ordinary import LOGGING, MIDDLEWARE, TEMPLATES  # noqa: F401

SECRET_KEY = "for tests alone"
ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = "tests.hosts.academy.urls"
AUTH_USER_MODEL = "academy.Member"
STATIC_URL = "static/"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "Asia/Shanghai"

INSTALLED_APPS = [
    "django_dramatiq",
    "tests.hosts.academy",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
DATABASES = {"default": environ.Env().db("ACADEMY_DATABASE") | {"ATOMIC_REQUESTS": True}}
DRAMATIQ_BROKER = {
    "BROKER": "dramatiq.brokers.redis.RedisBroker",
    "OPTIONS": {"url": os.environ["ACADEMY_BROKER"]},
    "MIDDLEWARE": [
        "dramatiq.middleware.Retries",
        "django_dramatiq.middleware.DbConnectionsMiddleware",
    ],
}

# All that CIES adds.
INSTALLED_APPS += ["cies_app"]
CIES = {
    "ADAPTER": "tests.hosts.academy.adapter.AcademyAdapter",
    "PRIVATE_ROOT": os.environ["ACADEMY_PRIVATE"],
    "BROKER": "dramatiq.get_broker",
}
