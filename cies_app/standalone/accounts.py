"""Signing in, and changing one's password."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import User
from cies_app.conf import setting
from cies_app.forms.passwords import OwnPasswordForm, offers_reset
from cies_app.services.enrolment import recovery
from cies_app.standalone import demo_accounts, first_administrator


class SignIn(LoginView):
    template_name = "cies_standalone/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            demo_accounts=demo_accounts.listed(),
            needs_administrator=first_administrator.is_needed(),
            has_single_sign_on=setting("KERBEROS") is not None,
            offers_reset=offers_reset(),
            **kwargs,
        )


class ChangePasswordForm(OwnPasswordForm, PasswordChangeForm):
    def save(self, commit: bool = True) -> User:
        user = super().save(commit)
        if self.confirms_address:
            recovery.confirm_address(user)
        return user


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
