"""The OpenID Connect round trip, from a platform's login request to a browser that may enter.

The launch is a cross-site POST, which carries no SameSite cookie. So it is answered with a
redirect, and only the GET that follows shows that this browser is the one that began.

A frame gets no cookie at all, and Canvas forgets a launch after five minutes. So there the round
trip is made at once, and ends in a ticket that the page's button posts from a new tab.
"""

import hashlib
import logging
import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.core import signing
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from cies_app.lti import claims, tokens
from cies_app.lti.models import RefusedLaunch
from cies_app.lti.platforms import Platform, platform_for
from cies_app.services.directory.refusals import Refusal
from cies_app.services.shared import rate_limits

logger = logging.getLogger(__name__)

LIFETIME = timedelta(minutes=10)
TICKET_LIFETIME = timedelta(hours=4)
STATE, PASS, TICKET = "cies.lti.state", "cies.lti.pass", "cies.lti.ticket"
# In place of a browser's mark.
IN_FRAME = ""


class BadLaunch(Refusal):
    def __init__(self, cause: str) -> None:
        logger.warning("A launch was refused: %s.", cause)
        super().__init__(
            _(
                "This link from your LMS has expired or could not be verified. "
                "Open the activity in the LMS again."
            )
        )


class PlatformDown(Refusal):
    status = 503


def mark_of(browser_secret: str) -> str:
    return hashlib.sha256(browser_secret.encode()).hexdigest()[:32]


def platform_asking(request: Mapping[str, Any]) -> Platform:
    platform = platform_for(request.get("iss", ""), request.get("client_id", ""))
    if platform is None:
        raise Refusal(_("This LMS is not registered here. Tell an administrator."))
    if not request.get("login_hint"):
        raise BadLaunch("no login_hint")
    return platform


def authentication_url(
    platform: Platform, request: Mapping[str, Any], launch_url: str, browser: str
) -> str:
    nonce = secrets.token_urlsafe(24)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "nonce": nonce,
        "state": signing.dumps([platform.issuer, platform.client_id, nonce, browser], salt=STATE),
        **{hint: request[hint] for hint in ("login_hint", "lti_message_hint") if hint in request},
    }
    return f"{platform.login_url}{'&' if '?' in platform.login_url else '?'}{urlencode(query)}"


def receive(state: str, id_token: str) -> tuple[Platform, claims.Claims, str]:
    """The platform, its verified message, and the mark of the browser that began."""
    issuer, client_id, nonce, browser = unsealed(state, STATE)
    platform = platform_for(issuer, client_id)
    if platform is None:
        raise BadLaunch("unknown platform")
    try:
        message = tokens.verified(id_token, platform, nonce)
    except tokens.BadToken as error:
        _note_refusal(platform, str(error))
        raise BadLaunch(str(error)) from None
    except tokens.KeysUnreachable:
        logger.error("The keys at %s cannot be fetched.", platform.jwks_url)
        _note_refusal(platform, "its keys cannot be fetched")
        raise PlatformDown(_("Your LMS cannot be reached from here. Try again shortly.")) from None
    _use_up(nonce)
    return platform, message, browser


def pass_for(user_key: object, destination: str, browser: str) -> str:
    return signing.dumps([str(user_key), destination, browser, secrets.token_urlsafe()], salt=PASS)


def redeem(sealed: str, browser_secret: str) -> tuple[str, str]:
    """The user's key and their destination, once, and only in the browser that began."""
    user_key, destination, browser, nonce = unsealed(sealed, PASS)
    if not (browser_secret and constant_time_compare(browser, mark_of(browser_secret))):
        raise BadLaunch("another browser began it, or cookies are blocked")
    _use_up(nonce)
    return user_key, destination


def ticket_for(user_key: object, destination: str) -> str:
    return signing.dumps([str(user_key), destination, secrets.token_urlsafe()], salt=TICKET)


def redeem_ticket(sealed: str, signed_in_key: object) -> tuple[str, str]:
    """It signs its user in once. While they stay signed in, it still leads to its destination."""
    user_key, destination, nonce = unsealed(sealed, TICKET, TICKET_LIFETIME)
    if not (_is_new(nonce, TICKET_LIFETIME) or user_key == str(signed_in_key)):
        raise BadLaunch("replayed")
    return user_key, destination


def unsealed(sealed: str, salt: str, lifetime: timedelta = LIFETIME) -> Any:
    try:
        return signing.loads(sealed, salt=salt, max_age=lifetime)
    except signing.BadSignature as error:
        raise BadLaunch(type(error).__name__) from None


def _use_up(nonce: str) -> None:
    if not _is_new(nonce, LIFETIME):
        raise BadLaunch("replayed")


def _is_new(nonce: str, lifetime: timedelta) -> bool:
    return rate_limits.is_first_use(f"lti {nonce}", 2 * lifetime)


def _note_refusal(platform: Platform, cause: str) -> None:
    RefusedLaunch.objects.update_or_create(
        {"cause": cause, "at": timezone.now()}, issuer=platform.issuer, client_id=platform.client_id
    )
