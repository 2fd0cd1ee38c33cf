"""The one place where tokens are made. No token opens it, so none can outlive itself."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from cies_app.forms.accounts.tokens import RevocationForm, TokenForm
from cies_app.services.shared.one_time_secrets import new_secret
from cies_app.services.tokens import (
    SHOWN_MINUTES,
    just_made,
    make_token,
    obstacle_to_tokens,
    revoke,
    tokens_of,
)
from cies_app.views.common.pages import errors_shown_on, page, posted


@page("GET", "POST")
@sensitive_variables()
def tokens(request: HttpRequest) -> HttpResponse:
    if (revocation := RevocationForm(request.POST)).is_valid():
        revoke(request.user, revocation.cleaned_data["revoke"])
        messages.success(request, _("The token is revoked."))
        return redirect("cies:tokens")
    form = TokenForm(posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            make_token(request.user, **form.cleaned_data, seed=(seed := new_secret()))
            return redirect(reverse("cies:tokens", query={"new": seed}))
    context = {
        "form": form,
        "secret": just_made(request.user, request.GET.get("new", "")),
        "shown_minutes": SHOWN_MINUTES,
        "tokens": tokens_of(request.user),
        "obstacle": obstacle_to_tokens(request.user),
    }
    return render(request, "cies/tokens.html", context)
