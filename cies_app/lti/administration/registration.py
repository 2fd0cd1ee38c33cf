"""LTI Dynamic Registration: reads a platform's configuration, and tells it about CIES.

Import it only where the `lti` extra is known to be installed.
"""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

import requests
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.lti import claims, due_dates
from cies_app.lti.models import LONGEST_ID, Registration, RegistrationLink
from cies_app.lti.platforms import is_address, may_name, origin_of, platform_for
from cies_app.lti.services.client import Session
from cies_app.lti.services.failures import ServiceFailed, reply_in
from cies_app.services import audit
from cies_app.services.directory.refusals import Refusal

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
CANVAS = "https://canvas.instructure.com/lti/"
# Instructure serves each school's configuration from an issuer that all its schools share.
SHARED_ISSUERS = tuple(f"https://canvas.{stage}instructure.com" for stage in ("", "beta.", "test."))
ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri", "registration_endpoint")
MAX_ANSWER_BYTES = 1 << 20


@dataclass(frozen=True)
class ToolAddresses:
    login: str
    launch: str
    choose: str
    keys: str


def register(
    link: RegistrationLink, configuration_url: str, token: str, tool: ToolAddresses
) -> Registration:
    """`token` is the platform's own, and is shown to nobody but the platform."""
    if not (is_address(configuration_url) and re.fullmatch(r"[!-~]*", token)):
        raise Refusal(_("Paste this address into your LMS. It does nothing when opened by itself."))
    if origin_of(configuration_url) not in (link.origin, *SHARED_ISSUERS):
        raise Refusal(
            _("This address was made for %(expected)s, and not for %(found)s."),
            params={"expected": link.origin, "found": origin_of(configuration_url)},
        )
    platform = _ask("GET", configuration_url, token)
    issuer = claims.text(platform, "issuer")
    if not _is_issuers_own(configuration_url, issuer):
        raise Refusal(_("The LMS's configuration does not come from the issuer that it names."))
    login_url, token_url, jwks_url, endpoint = urls = [claims.text(platform, n) for n in ENDPOINTS]
    if not all(may_name(link.origin, url) and url.isascii() for url in urls):
        raise Refusal(_("The LMS's configuration lacks an address, or has one without HTTPS."))
    client_id = claims.text(_ask("POST", endpoint, token, _tool(tool, platform)), "client_id")
    if not 0 < len(client_id) <= LONGEST_ID or platform_for(issuer, client_id):
        raise Refusal(_("The LMS gave CIES no new client ID."))
    # Canvas puts a bare host here, and expects its token service's address as the audience.
    audience = claims.text(platform, "authorization_server")
    with transaction.atomic():
        audit.record(link.made_by, "registered_lms", link.unit, name=link.origin)
        return Registration.objects.create(
            unit=link.unit,
            issuer=issuer,
            client_id=client_id,
            login_url=login_url,
            token_url=token_url,
            jwks_url=jwks_url,
            # Canvas takes registrations at a school's main address, which may be a second one.
            origins=list(dict.fromkeys((link.origin, origin_of(endpoint)))),
            token_audience=audience if is_address(audience) else "",
        )


def _is_issuers_own(configuration_url: str, issuer: str) -> bool:
    """It must be the issuer with a path added, or one site could speak for another."""
    parts = urlsplit(configuration_url)
    return (
        is_address(issuer)
        and len(issuer) <= LONGEST_ID
        and f"{origin_of(configuration_url)}{parts.path}".startswith(f"{issuer.rstrip('/')}/")
        and ".." not in unquote(parts.path)
        and not parts.fragment
    )


def _ask(method: str, url: str, token: str, content: object = None) -> claims.Claims:
    headers = {"Accept": "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    try:
        with Session() as session:
            response = session.request(method, url, headers=headers, json=content, stream=True)
            body = b""
            for piece in response.iter_content(MAX_ANSWER_BYTES):
                if len(body := body + piece) > MAX_ANSWER_BYTES:
                    raise ValueError
        if not response.ok:
            raise Refusal(
                _("The LMS refused, with status %(status)d. %(reply)s"),
                params={"status": response.status_code, "reply": reply_in(body)},
            )
        if not isinstance(answer := json.loads(body), dict):
            raise ValueError
    except (ServiceFailed, ValueError):
        raise Refusal(_("The answer of the LMS made no sense.")) from None
    except requests.RequestException:
        raise Refusal(_("Your LMS cannot be reached from here. Try again shortly.")) from None
    return answer


def _tool(tool: ToolAddresses, platform: claims.Claims) -> dict[str, Any]:
    choosing: dict[str, Any] = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": tool.choose,
        "label": "CIES",
    }
    if claims.part(platform, PLATFORM).get("product_family_code") == "canvas":
        choosing["placements"] = [CANVAS + "assignment_selection", CANVAS + "link_selection"]
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "client_name": "CIES",
        "initiate_login_uri": tool.login,
        "redirect_uris": [tool.launch],
        "jwks_uri": tool.keys,
        "scope": " ".join((claims.SCORE_SCOPE, claims.COLUMNS_SCOPE, claims.MEMBERS_SCOPE)),
        TOOL: {
            "domain": urlsplit(tool.launch).netloc,
            "target_link_uri": tool.launch,
            "description": _("Video homework"),
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "custom_parameters": due_dates.PARAMETERS,
            "messages": [choosing],
            # Canvas would send no names otherwise.
            CANVAS + "privacy_level": "public",
        },
    }
