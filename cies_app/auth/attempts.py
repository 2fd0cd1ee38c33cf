"""Limits on guessing passwords, with which a stranger cannot lock the owner's browser out."""

import ipaddress
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.crypto import salted_hmac

from cies_app.conf import setting
from cies_app.services.directory.refusals import Refusal
from cies_app.services.shared import rate_limits
from cies_app.services.shared.text import normalised

KNOWN_FOR = timedelta(days=365)
# Classrooms share computers.
ACCOUNTS_KNOWN_TO_A_BROWSER = 20
COOKIE = "cies_browser"
# Whoever has one IPv6 address has all of its network.
IPV6_PREFIX_BITS = 64


@dataclass
class Outcome:
    """What the backend tells the middleware about one request."""

    refusal: rate_limits.RateLimited | Refusal | None = None
    signed_in_as: tuple[str, ...] = ()


def outcome_of(request: HttpRequest | None) -> Outcome:
    return getattr(request, "cies_sign_in", None) or Outcome()


def address_of(request: HttpRequest) -> str:
    """Only the entries that the site's own proxies added to X-Forwarded-For are believed."""
    proxies = setting("RATE_LIMITS").get("proxies", 1 if settings.SECURE_PROXY_SSL_HEADER else 0)
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [hop.strip() for hop in (*forwarded, request.META.get("REMOTE_ADDR", "")) if hop.strip()]
    nearest = hops[-1 - proxies :][0] if hops else ""
    # Some load balancers add the port.
    for written in (nearest, nearest.rpartition(":")[0]):
        with suppress(ValueError):
            address = ipaddress.ip_address(written.strip("[]"))
            if isinstance(address, ipaddress.IPv4Address):
                return str(address)
            network = ipaddress.IPv6Network((int(address), IPV6_PREFIX_BITS), strict=False)
            return str(address.ipv4_mapped or network)
    return "unknown"


class Attempt:
    """One password, counted once against each name of the account that it is tried on."""

    def __init__(self, request: HttpRequest | None) -> None:
        self._request = request
        self._spent: dict[str, rate_limits.Spent] = {}

    def count_against(self, login: str) -> None:
        """Before the password is checked, so that guesses sent at once cannot all pass."""
        if (account := normalised(login)) not in self._spent:
            self._spent[account] = rate_limits.spend_each(self._spenders(account))

    def succeed(self) -> None:
        for spent in self._spent.values():
            spent.refund()
        outcome_of(self._request).signed_in_as = tuple(self._spent)

    def _spenders(self, account: str) -> dict[str, str]:
        request = self._request
        if request and (browser := _known_accounts(request).get(_tag(account))):
            # Bounded together too, since a namesake of the owner could get any number of cookies.
            return {"sign_in": browser, "sign_in_account": f"known\n{account}"}
        address = address_of(request) if request else "unknown"
        spenders = {"sign_in": f"{address} {account}", "sign_in_account": account}
        return spenders if self._spent else spenders | {"sign_in_address": address}


def _tag(account: str) -> str:
    return salted_hmac(COOKIE, account.encode(errors="replace"), algorithm="sha256").hexdigest()[
        :24
    ]


def _known_accounts(request: HttpRequest) -> dict[str, str]:
    """For each account that this browser has signed in to, the name of its own count."""
    try:
        return signing.loads(request.COOKIES.get(COOKIE, ""), salt=COOKIE, max_age=KNOWN_FOR)
    except signing.BadSignature:
        return {}


def _remember(request: HttpRequest, response: HttpResponseBase, names: tuple[str, ...]) -> None:
    known = _known_accounts(request)
    for tag in map(_tag, names):
        known[tag] = known.pop(tag, "") or secrets.token_urlsafe(9)
    latest = dict(list(known.items())[-ACCOUNTS_KNOWN_TO_A_BROWSER:])
    response.set_cookie(
        COOKIE,
        signing.dumps(latest, salt=COOKIE),
        max_age=KNOWN_FOR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


class SignInMiddleware:
    """Gives a refusal on any sign-in form its status, and remembers a browser that got in."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        outcome = request.cies_sign_in = Outcome()  # type: ignore[attr-defined]
        response = self.get_response(request)
        if isinstance(outcome.refusal, rate_limits.RateLimited):
            response.status_code = 429
            response["Retry-After"] = outcome.refusal.retry_after
        elif outcome.refusal:
            response.status_code = outcome.refusal.status
        elif outcome.signed_in_as:
            _remember(request, response, outcome.signed_in_as)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Where no form shows the refusal, as with HTTP Basic authentication."""
        refusal = outcome_of(request).refusal
        if refusal is None or error is not refusal:
            return None
        return HttpResponse(refusal.messages[0], content_type="text/plain; charset=utf-8")
