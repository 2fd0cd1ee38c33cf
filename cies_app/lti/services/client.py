"""Calls a platform's services. Import it only where the `lti` extra is known to be installed."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urljoin

import requests
from pylti1p3.exception import LtiServiceException
from pylti1p3.service_connector import ServiceConnector
from requests.utils import parse_header_links

from cies_app.lti import tokens
from cies_app.lti.models import Trouble
from cies_app.lti.platforms import Platform, origin_of
from cies_app.lti.services.failures import ServiceFailed, reply_in

MAX_PAGES = 1000
TOKEN_MARGIN_SECONDS = 60
TROUBLE_OF_STATUS = {
    401: Trouble.NOT_ALLOWED,
    403: Trouble.NOT_ALLOWED,
    404: Trouble.NOT_FOUND,
    410: Trouble.NOT_FOUND,
    429: Trouble.UNREACHABLE,
}

# By platform and scope: an access token, and when it ends.
_access_tokens: dict[tuple[Platform, str], tuple[str, float]] = {}


class Session(requests.Session):
    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        """A redirect would turn a POST into a GET, whose success means nothing."""
        kwargs.update(timeout=tokens.PATIENCE_SECONDS, allow_redirects=False)
        self.headers["User-Agent"] = tokens.USER_AGENT
        response = super().request(*args, **kwargs)
        if response.status_code in range(300, 400):
            raise ServiceFailed(Trouble.GARBLED, response.status_code)
        return response


class Client(ServiceConnector):
    def __init__(self, platform: Platform) -> None:
        super().__init__(tokens.registration(platform), Session())
        self._platform = platform

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, ends = _access_tokens.get((self._platform, scope_key), ("", 0))
        return token if time.monotonic() < ends else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        ends = time.monotonic() + float(expires_in) - TOKEN_MARGIN_SECONDS
        _access_tokens[self._platform, scope_key] = access_token, ends

    def call(self, scope: str, url: str, **options: Any) -> Any:
        if not self._platform.may_name(url):
            raise ServiceFailed(Trouble.GARBLED)
        with self._failures_named(scope):
            return self.make_service_request([scope], url, case_insensitive_headers=True, **options)

    def try_scope(self, scope: str) -> None:
        """Asks for a new access token."""
        self._forget_token(scope)
        with self._failures_named(scope):
            self.get_access_token([scope])

    def pages(self, scope: str, first: str, accept: str) -> Iterator[Any]:
        """The library's paging misses a link whose `rel` is not in plain quotes."""
        url = first
        seen: set[str] = set()
        while url not in seen and len(seen) < MAX_PAGES and origin_of(url) == origin_of(first):
            seen.add(url)
            answer = self.call(scope, url, accept=accept)
            yield answer["body"]
            links = parse_header_links(answer["headers"].get("Link", ""))
            later = [link["url"] for link in links if "next" in link.get("rel", "").lower()]
            if not later:
                return
            url = urljoin(url, later[0])
        raise ServiceFailed(Trouble.GARBLED)

    @contextmanager
    def _failures_named(self, scope: str) -> Iterator[None]:
        try:
            yield
        except LtiServiceException as error:
            raise self._failure(error.response, scope) from None
        except (requests.JSONDecodeError, KeyError, TypeError, ValueError):
            raise ServiceFailed(Trouble.GARBLED) from None
        except requests.RequestException:
            raise ServiceFailed(Trouble.UNREACHABLE) from None

    def _forget_token(self, scope: str) -> None:
        _access_tokens.pop((self._platform, self._scope_key([scope])), None)

    def _failure(self, response: requests.Response, scope: str) -> ServiceFailed:
        status, wait = response.status_code, response.headers.get("Retry-After", "")
        trouble = TROUBLE_OF_STATUS.get(status, Trouble.REFUSED)
        if status >= 500:
            trouble = Trouble.UNREACHABLE
        elif "Authorization" not in response.request.headers and status != 429:
            trouble = Trouble.NOT_ALLOWED
        if trouble == Trouble.NOT_ALLOWED:
            self._forget_token(scope)
        seconds = int(wait) if wait.isdecimal() else 0
        return ServiceFailed(trouble, status, seconds, reply_in(response.content))
