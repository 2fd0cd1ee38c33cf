"""A new site has no account and no default password: a link that works once makes the first."""

from django import forms
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from filelock import FileLock

from cies_app.views.common.idempotency import carried_out_once

TOKEN = "welcome_token"


class AdministratorForm(UserCreationForm):
    email = forms.EmailField(
        label=_("Email address"),
        max_length=254,
        required=False,
        help_text=_("Notices go here, and so does the link to a new password if you forget yours."),
    )

    class Meta(UserCreationForm.Meta):
        fields = ("username", "email")


def is_needed() -> bool:
    return not (settings.DATA_FOLDER.is_demo or User.objects.filter(is_superuser=True).exists())


def welcome_path() -> str | None:
    """The same link at each start, until the site has an administrator."""
    if is_needed():
        return reverse("first_administrator", args=[settings.DATA_FOLDER.secret(TOKEN)])
    settings.DATA_FOLDER.forget_secret(TOKEN)
    return None


@sensitive_post_parameters()
@never_cache
@carried_out_once
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    form = AdministratorForm(request.POST or None, label_suffix="")
    # So that of two uses at once the second finds nothing.
    with FileLock(settings.DATA_FOLDER.path / "welcome.lock"):
        if not (is_needed() and constant_time_compare(token, settings.DATA_FOLDER.secret(TOKEN))):
            raise Http404
        if not form.is_valid():
            return render(request, "cies_standalone/welcome.html", {"form": form})
        form.instance.is_staff = form.instance.is_superuser = True
        administrator = form.save()
    settings.DATA_FOLDER.forget_secret(TOKEN)
    login(request, administrator)
    return redirect(settings.LOGIN_REDIRECT_URL)
