"""Setting one's own password."""

from django.apps import apps
from django.contrib.auth.forms import SetPasswordForm

from cies_app.forms.base import Form
from cies_app.services.mail import outbox


def offers_reset() -> bool:
    """A host keeps its own sign-in pages."""
    return apps.is_installed("cies_app.standalone") and outbox.is_set_up()


class FirstPasswordForm(SetPasswordForm, Form):
    """Django's form, labelled as ours are."""
