"""The key of CIES, and the signed messages that pass through a browser."""

from functools import cache
from typing import Any

from cies_app.i18n.decimals import json_number
from cies_app.lti import claims
from cies_app.lti.models import ToolKey
from cies_app.lti.platforms import Platform
from cies_app.models import Assignment

KEY_BITS = 2048
CLOCK_SKEW_SECONDS = 60
PATIENCE_SECONDS = 10
USER_AGENT = "CIES"
COLUMN_POINTS = 100


class BadToken(Exception):
    """Its text is for the log, and names no person."""


class KeysUnreachable(Exception):
    pass


def registration(platform: Platform | None = None) -> Any:
    """CIES as pylti1p3 wants it described. The key is made on first use."""
    from jwcrypto.jwk import JWK
    from pylti1p3.registration import Registration

    if (key := ToolKey.objects.first()) is None:
        new = JWK.generate(kty="RSA", size=KEY_BITS)
        pems = {
            "private_pem": new.export_to_pem(private_key=True, password=None).decode(),
            "public_pem": new.export_to_pem().decode(),
        }
        key = ToolKey.objects.get_or_create(pk=1, defaults=pems)[0]
    tool = Registration().set_tool_private_key(key.private_pem).set_tool_public_key(key.public_pem)
    if platform:
        tool.set_issuer(platform.issuer).set_client_id(platform.client_id)
        tool.set_auth_token_url(platform.token_url).set_auth_audience(platform.token_audience)
    return tool


def has_keys(platform: Platform) -> bool:
    """Asks for them afresh."""
    from jwt import PyJWTError

    try:
        return bool(_keys_at(platform.jwks_url).get_signing_keys(refresh=True))
    except (PyJWTError, OSError, ValueError):
        return False


@cache
def _keys_at(url: str) -> Any:
    from jwt import PyJWKClient

    return PyJWKClient(url, timeout=PATIENCE_SECONDS, headers={"User-Agent": USER_AGENT})


def verified(id_token: str, platform: Platform, nonce: str) -> claims.Claims:
    """Not by pylti1p3's launch, which needs cookies inside a frame and lets a nonce be reused."""
    import jwt

    try:
        message = jwt.decode(
            id_token,
            _keys_at(platform.jwks_url).get_signing_key_from_jwt(id_token).key,
            algorithms=["RS256"],
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "iat", "sub"]},
        )
    except (jwt.PyJWKClientConnectionError, ConnectionError) as error:
        raise KeysUnreachable from error
    except (jwt.PyJWTError, ValueError, TypeError) as error:
        raise BadToken(type(error).__name__) from error
    is_shared = isinstance(message["aud"], list) and len(message["aud"]) > 1
    for name, holds in (
        (
            "azp",
            message.get("azp", None if is_shared else platform.client_id) == platform.client_id,
        ),
        ("nonce", message.get("nonce") == nonce),
        ("version", message.get(claims.LTI + "version") == "1.3.0"),
        ("deployment", platform.has_deployment(claims.text(message, claims.LTI + "deployment_id"))),
    ):
        if not holds:
            raise BadToken(f"wrong {name}")
    return message


def link_to(
    assignment: Assignment, launch_url: str, platform: Platform, deployment_id: str, data: object
) -> str:
    """The answer to a deep linking request, whose `data` goes back as it came."""
    from pylti1p3.deep_link import DeepLink
    from pylti1p3.deep_link_resource import DeepLinkResource
    from pylti1p3.lineitem import LineItem

    key = str(assignment.pk)
    most = assignment.current_criteria().scheme.max_points
    maximum = json_number(most) if most else COLUMN_POINTS
    column = LineItem().set_score_maximum(maximum).set_resource_id(key)
    link = DeepLinkResource().set_title(assignment.title).set_url(launch_url)
    link.set_custom_params({claims.ASSIGNMENT: key}).set_lineitem(
        column.set_label(assignment.title)
    )
    answer = DeepLink(registration(platform), deployment_id, {"data": data})
    message: Any = answer.get_message_jwt([link])
    (item,) = message[claims.DEEP_LINKING + "content_items"]
    item["window"] = {"targetName": "_blank"}
    if assignment.due_at:
        item["submission"] = {"endDateTime": assignment.due_at.isoformat(timespec="seconds")}
    return answer.encode_jwt({name: value for name, value in message.items() if value is not None})
