"""Signing in, and changing one's password."""

from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.utils.translation import gettext_lazy as _


class SignIn(LoginView):
    template_name = "cies_standalone/sign_in.html"


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    template_name = "cies_standalone/change_password.html"
    success_url = "/"
    success_message = _("Your password is changed.")
