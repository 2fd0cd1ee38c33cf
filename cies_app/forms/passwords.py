"""Setting one's own password."""

from typing import Any

from django import forms
from django.apps import apps
from django.contrib.auth.forms import SetPasswordForm
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.services.enrolment import recovery
from cies_app.services.mail import outbox


def offers_reset() -> bool:
    """A host keeps its own sign-in pages."""
    return apps.is_installed("cies_app.standalone") and outbox.is_set_up()


class OwnPasswordForm(SetPasswordForm):
    """It also asks whether an address that a teacher typed is theirs."""

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, label_suffix="", **kwargs)
        if offers_reset() and (address := recovery.address_to_confirm(user)):
            self.fields["own_address"] = forms.ChoiceField(
                label=_("Is %(address)s your own email address?") % {"address": address},
                choices=[
                    ("yes", _("Yes. If I forget my password, send a link there.")),
                    ("no", _("No, or somebody else can read its mail.")),
                ],
                widget=forms.RadioSelect,
            )

    @property
    def confirms_address(self) -> bool:
        return self.cleaned_data.get("own_address") == "yes"
