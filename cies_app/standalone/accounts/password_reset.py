"""Django's pages for a forgotten password, with the outbox for its mail."""

from typing import Any

from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.views import (
    PasswordResetConfirmView,
    PasswordResetDoneView,
    PasswordResetView,
)
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse_lazy
from django.utils.decorators import method_decorator
from django.views import View

from cies_app.adapter import User
from cies_app.auth.attempts import address_of
from cies_app.forms.accounts.passwords import offers_reset
from cies_app.forms.base import Form
from cies_app.services.enrolment import recovery
from cies_app.services.mail import notices
from cies_app.services.shared import rate_limits
from cies_app.services.shared.text import normalised
from cies_app.views.accounts.links import announce_password
from cies_app.views.common.idempotency import carried_out_once
from cies_app.views.common.pages import status_of


class AddressForm(Form, PasswordResetForm):
    @transaction.atomic
    def save(self, *_: Any, request: Any = None, **__: Any) -> None:
        """Sending here would tell, by the time that it takes, whether the address is known."""
        email = self.cleaned_data["email"]
        rate_limits.spend_each({"reset": normalised(email), "reset_address": address_of(request)})
        for user in filter(recovery.may_reset, self.get_users(email)):
            notices.password_forgotten(user)


class WithMail(View):
    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        if not offers_reset():
            raise Http404
        super().setup(request, *args, **kwargs)


class AskForLink(WithMail, PasswordResetView):
    template_name = "cies_standalone/forgot_password.html"
    form_class = AddressForm

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            return super().form_valid(form)
        except rate_limits.RateLimited as refusal:
            form.add_error(None, refusal)
            context = self.get_context_data(form=form)
            return self.render_to_response(
                context, status=status_of(refusal), headers=refusal.headers
            )


class LinkAskedFor(WithMail, PasswordResetDoneView):
    template_name = "cies_standalone/link_asked_for.html"


@method_decorator(carried_out_once, name="dispatch")
class ChoosePassword(WithMail, PasswordResetConfirmView):
    template_name = "cies_standalone/reset_password.html"
    success_url = reverse_lazy("login")

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if user and recovery.may_reset(user) else None

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"label_suffix": ""}

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        return super().render_to_response(context, status=200 if self.validlink else 404, **options)

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        announce_password(self.request, form.user)
        return response
