"""The platforms that vouch for people: those in CIES["LTI"], and those that registered."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator, validate_slug

from cies_app.conf import setting
from cies_app.lti.models import Registration
from cies_app.services.directory.options import Misconfigured, read, require_extra

WHERE = 'CIES["LTI"]'
LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Platform:
    issuer: str
    client_id: str
    # Empty only if it registered itself: Canvas makes its deployments later, one for each install.
    deployment_ids: tuple[str, ...]
    login_url: str
    token_url: str
    jwks_url: str
    # The slug of the teaching unit that its courses belong to.
    unit: str
    # Where people open the LMS, if that is neither the issuer's address nor `login_url`'s.
    origins: tuple[str, ...] = ()
    # For a platform whose token service expects another audience than `token_url`.
    token_audience: str = ""

    @property
    def own_origins(self) -> set[str]:
        return {origin_of(url) for url in (self.issuer, self.login_url, *self.origins)}

    def has_deployment(self, key: str) -> bool:
        return key in self.deployment_ids or not self.deployment_ids

    def may_name(self, url: str) -> bool:
        return may_name(self.token_url, url)


@dataclass(frozen=True)
class LtiOptions:
    platforms: tuple[Platform, ...] = ()


def is_address(url: str) -> bool:
    try:
        URLValidator(["http", "https"])(url)
    except ValidationError:
        return False
    parts = urlsplit(url)
    return "@" not in parts.netloc and (parts.scheme == "https" or parts.hostname in LOOPBACK)


def may_name(own_address: str, url: str) -> bool:
    """Only a platform that is itself on this machine may do without HTTPS."""
    is_local = urlsplit(own_address).hostname in LOOPBACK
    return is_address(url) and (is_local or urlsplit(url).hostname not in LOOPBACK)


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def is_on() -> bool:
    return setting("LTI") is not None


def platforms() -> tuple[Platform, ...]:
    if not is_on():
        return ()
    rows = Registration.objects.select_related("unit").order_by("pk")
    # Last, so that the settings overrule a registration.
    every = (*map(_registered, rows), *in_settings())
    return tuple({(each.issuer, each.client_id): each for each in every}.values())


def in_settings() -> tuple[Platform, ...]:
    if not is_on():
        return ()
    require_extra("lti", "pylti1p3", "jwt")
    registered = read(LtiOptions, setting("LTI"), WHERE).platforms
    for number, platform in enumerate(registered):
        _check(platform, f'{WHERE}["platforms"][{number}]')
    if len({(each.issuer, each.client_id) for each in registered}) < len(registered):
        fix = 'Register CIES once for each unit, so that each has its own "client_id".'
        raise Misconfigured(f"{WHERE} has one platform twice.", fix)
    return registered


def platform_for(issuer: str, client_id: str) -> Platform | None:
    """A login request may leave the client out, if that leaves no doubt."""
    found = [
        each for each in platforms() if each.issuer == issuer and client_id in ("", each.client_id)
    ]
    return found[0] if len(found) == 1 else None


def _registered(row: Registration) -> Platform:
    return Platform(
        issuer=row.issuer,
        client_id=row.client_id,
        deployment_ids=(),
        login_url=row.login_url,
        token_url=row.token_url,
        jwks_url=row.jwks_url,
        unit=row.unit.slug,
        origins=tuple(row.origins),
        token_audience=row.token_audience,
    )


def _check(platform: Platform, where: str) -> None:
    named = [
        (key, getattr(platform, key)) for key in ("issuer", "login_url", "token_url", "jwks_url")
    ]
    for key, url in (*named, *(("origins", origin) for origin in platform.origins)):
        if not is_address(url):
            fix = 'Copy it from the LMS. It begins with "https://".'
            raise Misconfigured(f'{where}["{key}"] is not a secure address.', fix)
    try:
        validate_slug(platform.unit)
    except ValidationError:
        fix = 'Use the slug of a teaching unit, such as "physics".'
        raise Misconfigured(f'{where}["unit"] names no unit.', fix) from None
