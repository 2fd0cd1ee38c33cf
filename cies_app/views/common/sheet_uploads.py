"""Taking a sheet from a form whose outcome is shown as a message."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.files import File
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _

from cies_app.forms.learning import SheetForm
from cies_app.services.shared import sheets
from cies_app.views.common.refusals import refusal_announced
from cies_app.views.common.uploads import receive_upload


def take_sheet(request: HttpRequest, use: Callable[["File[Any]"], str], back: str) -> HttpResponse:
    """`use` returns what to announce. The view is `csrf_exempt`, as for `receive_upload`."""

    def respond(form: SheetForm) -> HttpResponse:
        if not form.is_valid():
            raise next(errors[0] for errors in form.errors.as_data().values())
        messages.success(request, use(form.cleaned_data["sheet"]))
        return HttpResponseRedirect(back)

    with refusal_announced(request, _("Nothing was saved.")):
        return receive_upload(request, SheetForm, sheets.refuse_if_too_large, respond)
    return HttpResponseRedirect(back)
