"""Each wrong setting for signing in, with its fix."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core import checks

from cies_app.auth.kerberos import kerberos_options
from cies_app.conf import setting
from cies_app.services.directory.options import Misconfigured, require_choice
from cies_app.services.directory.settings import directory_options
from cies_app.services.shared.rate_limits import LIMITS

BACKEND = "cies_app.auth.backends.AccountBackend"
MIDDLEWARE = "cies_app.auth.attempts.SignInMiddleware"


def errors_of(check: Callable[[], object], code: str) -> Iterator[checks.Error]:
    try:
        check()
    except Misconfigured as error:
        yield checks.Error(error.fault, error.fix, id=code)


@checks.register("cies")
def check_signing_in(**_: Any) -> list[checks.Error]:
    if not isinstance(getattr(settings, "CIES", {}), dict):
        return []
    return [
        *errors_of(_rate_limits, "cies.E101"),
        *errors_of(directory_options, "cies.E102"),
        *errors_of(kerberos_options, "cies.E103"),
        *errors_of(_wiring, "cies.E104"),
    ]


@checks.register("cies", checks.Tags.security, deploy=True)
def check_encryption(**_: Any) -> list[checks.Warning]:
    with suppress(Misconfigured):
        if (options := directory_options()) and not (options.is_ldaps or options.start_tls):
            fix = 'Leave "start_tls" out of CIES["LDAP"], or use an ldaps:// address.'
            return [
                checks.Warning("Passwords reach the directory unencrypted.", fix, id="cies.W101")
            ]
    return []


def _rate_limits() -> None:
    limits, where = setting("RATE_LIMITS"), 'CIES["RATE_LIMITS"]'
    if not isinstance(limits, dict):
        raise Misconfigured(f"{where} is not a dictionary.", 'Write it like {"api": (600, 60)}.')
    for name, limit in limits.items():
        require_choice(name, (*LIMITS, "proxies"), f"A key of {where}")
        if name == "proxies":
            if type(limit) is not int or limit < 0:
                fix = "Say how many proxies of yours add to X-Forwarded-For, or 0."
                raise Misconfigured(f'{where}["proxies"] is not a count.', fix)
        elif not (limit is None or limit is False or _is_rate(limit)):
            fix = f"Give times and seconds, such as {list(LIMITS[name])}, or false for no limit."
            raise Misconfigured(f'{where}["{name}"] is not a limit.', fix)


def _is_rate(limit: object) -> bool:
    parts = limit if isinstance(limit, list | tuple) else ()
    return len(parts) == 2 and all(type(part) is int and part > 0 for part in parts)


def _wiring() -> None:
    has_backend = BACKEND in settings.AUTHENTICATION_BACKENDS
    for name in ("LDAP", "LTI"):
        if setting(name) is not None and not has_backend:
            fix = f'Put "{BACKEND}" last in AUTHENTICATION_BACKENDS, in place of ModelBackend.'
            raise Misconfigured(f'CIES["{name}"] is set, but nothing signs its people in.', fix)
    if has_backend and MIDDLEWARE not in settings.MIDDLEWARE:
        raise Misconfigured(
            "A stranger's wrong passwords could lock a student's own browser out.",
            f'Add "{MIDDLEWARE}" to MIDDLEWARE.',
        )
    if setting("LTI") is not None and "cies_app.lti" not in settings.INSTALLED_APPS:
        fix = 'Add "cies_app.lti" to INSTALLED_APPS, and run migrate.'
        raise Misconfigured('CIES["LTI"] is set, but its app is not installed.', fix)
