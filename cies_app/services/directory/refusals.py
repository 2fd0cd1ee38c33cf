"""Reasons for not signing somebody in that are not a wrong password."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _


class Refusal(ValidationError):
    status = 403


class DirectoryDown(Refusal):
    status = 503

    def __init__(self) -> None:
        super().__init__(
            _(
                "The directory cannot be reached, so its accounts cannot be checked. Try again in "
                "a few minutes. Accounts with a password on this site still work."
            ),
            code="directory_down",
        )


class NotAdmitted(Refusal):
    """Told only to somebody who has proved who they are."""

    def __init__(self) -> None:
        super().__init__(
            _("Your account has no access to this site. Ask your teacher or an administrator."),
            code="not_admitted",
        )
