"""Each wrong setting of LTI, with its fix."""

from typing import Any

from django.conf import settings
from django.core import checks

from cies_app.auth.checks import errors_of
from cies_app.lti.platforms import in_settings, is_on
from cies_app.services.directory.options import Misconfigured
from cies_app.services.enrolment.courses import keeps_roster


@checks.register("cies")
def check_lti(**_: Any) -> list[checks.Error]:
    if not isinstance(getattr(settings, "CIES", {}), dict):
        return []
    return list(errors_of(_set_up, "cies.E201"))


def _set_up() -> None:
    in_settings()
    if is_on() and not keeps_roster():
        raise Misconfigured(
            "LTI keeps an LMS's courses in the roster of CIES, which this adapter does not read.",
            'Leave CIES["ADAPTER"] out, or subclass cies_app.roster.RosterAdapter.',
        )
