"""The database, broker and storage that the environment names. No message repeats a URL."""

import os
from importlib.util import find_spec
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from environ import Env

from grading.errors import BadInput

CONNECT_SECONDS = 10
SHORTEST_SECRET_KEY = 50
# Alibaba's and Tencent's stores want the bucket in the host name. A school's own store seldom has
# the wildcard DNS for that.
VIRTUAL_HOSTED_DOMAINS = (".aliyuncs.com", ".myqcloud.com")


def _url(variable: str, form: str, driver_of_scheme: dict[str, str]) -> str:
    url = os.environ[variable]
    try:
        parts = urlsplit(url)
        _ = parts.port
        driver = driver_of_scheme[parts.scheme]
    except (KeyError, ValueError):
        raise BadInput(variable, f"is not of the form {form}") from None
    if not find_spec(driver):
        raise BadInput(variable, 'needs the cluster extra: pip install "cies[cluster]"')
    return url


def database() -> dict[str, Any]:
    drivers = dict.fromkeys(["postgres", "postgresql"], "psycopg")
    url = _url("CIES_DATABASE_URL", "postgresql://USER:PASSWORD@HOST/NAME", drivers)
    found = Env.db_url_config(url)
    # Without them, a server that has vanished holds a request for a quarter of an hour.
    timeouts = {"connect_timeout": CONNECT_SECONDS, "tcp_user_timeout": 3000 * CONNECT_SECONDS}
    return {**found, "OPTIONS": timeouts | found.get("OPTIONS", {})}


def broker_url() -> str:
    drivers = {"redis": "redis", "rediss": "redis", "amqp": "pika", "amqps": "pika"}
    return _url("CIES_BROKER_URL", "redis://HOST or amqp://USER:PASSWORD@HOST", drivers)


def bucket() -> dict[str, Any]:
    form = "https://KEY:SECRET@HOST/BUCKET"
    url = urlsplit(_url("CIES_STORAGE_URL", form, dict.fromkeys(["http", "https"], "storages")))
    name, _, prefix = url.path.strip("/").partition("/")
    # Without keys, boto3 would look for some, as far as a cloud's metadata address.
    if not (url.username and url.password and url.hostname and name):
        raise BadInput("CIES_STORAGE_URL", f"is not of the form {form}")
    query = dict(parse_qsl(url.query))
    usual_style = "virtual" if url.hostname.endswith(VIRTUAL_HOSTED_DOMAINS) else "path"
    if (style := query.get("addressing_style", usual_style)) not in ("path", "virtual"):
        raise BadInput("CIES_STORAGE_URL", "has an addressing_style other than path or virtual")
    from botocore.config import Config

    return {
        "BACKEND": "cies_app.storage.s3.PrivateBucket",
        "OPTIONS": {
            "endpoint_url": f"{url.scheme}://{url.netloc.rpartition('@')[2]}",
            "access_key": unquote(url.username),
            "secret_key": unquote(url.password),
            "security_token": None,
            "session_profile": None,
            "region_name": query.get("region", "us-east-1"),
            "bucket_name": name,
            "location": prefix,
            "file_overwrite": False,
            "client_config": Config(
                signature_version="s3v4",
                s3={"addressing_style": style},
                defaults_mode="legacy",
                connect_timeout=CONNECT_SECONDS,
                retries={"mode": "standard", "max_attempts": 2},
                max_pool_connections=50,
                # Servers other than Amazon's do not all know its newer checksums.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        },
    }


def shared_secret_key() -> str:
    key = os.environ.get("CIES_SECRET_KEY", "")
    if len(key) < SHORTEST_SECRET_KEY:
        raise BadInput(
            "CIES_SECRET_KEY",
            f"set it to {SHORTEST_SECRET_KEY} or more random characters, the same on each "
            "machine; `openssl rand -hex 32` makes some",
        )
    return key
