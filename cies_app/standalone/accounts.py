"""Signing in, and changing one's password."""

from typing import Any

from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.utils.translation import gettext_lazy as _

from cies_app.standalone import demo_accounts, first_administrator


class SignIn(LoginView):
    template_name = "cies_standalone/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            demo_accounts=demo_accounts.listed(),
            needs_administrator=first_administrator.is_needed(),
            **kwargs,
        )


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    template_name = "cies_standalone/change_password.html"
    success_url = "/"
    success_message = _("Your password is changed.")
