"""Signing in, and changing one's password."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import User
from cies_app.conf import setting
from cies_app.forms.accounts.passwords import offers_reset
from cies_app.forms.base import Form
from cies_app.standalone.accounts import demo_accounts, first_administrator


class SignInForm(AuthenticationForm, Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("Username or email address")

    def get_invalid_login_error(self) -> ValidationError:
        wrong = _("No account has this username or address with this password.")
        return ValidationError(wrong, code="invalid_login")


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "cies_standalone/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            demo_accounts=demo_accounts.listed(),
            needs_administrator=first_administrator.is_needed(),
            has_single_sign_on=setting("KERBEROS") is not None,
            offers_reset=offers_reset(),
            **kwargs,
        )


class ChangePasswordForm(PasswordChangeForm, Form):
    """Django's form, labelled as ours are."""


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    template_name = "cies_standalone/change_password.html"
    form_class = ChangePasswordForm
    success_url = "/"
    success_message = _("Your password is changed.")

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user: User = request.user
        if user.has_usable_password():
            return super().get(request, *args, **kwargs)
        note = _("Your password is not kept on this site. Change it where your school keeps it.")
        messages.info(request, note)
        return redirect(self.success_url)
