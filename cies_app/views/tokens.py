"""The one place where tokens are made. No token opens it, so none can outlive itself."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from cies_app.forms.tokens import RevocationForm, TokenForm
from cies_app.services.tokens import make_token, obstacle_to_tokens, revoke, tokens_of
from cies_app.views.pages import errors_shown_on, page, posted


@page("GET", "POST")
@sensitive_variables()
def tokens(request: HttpRequest) -> HttpResponse:
    if (revocation := RevocationForm(request.POST)).is_valid():
        revoke(request.user, revocation.cleaned_data["revoke"])
        messages.success(request, _("The token is revoked."))
        return redirect("cies:tokens")
    form, secret = TokenForm(posted(request)), ""
    if form.is_valid():
        with errors_shown_on(form):
            # Rendered at once, with no redirect, so that it is stored nowhere.
            form, secret = TokenForm(), make_token(request.user, **form.cleaned_data)
    context = {
        "form": form,
        "secret": secret,
        "tokens": tokens_of(request.user),
        "obstacle": obstacle_to_tokens(request.user),
    }
    return render(request, "cies/tokens.html", context)
