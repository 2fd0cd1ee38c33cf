from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cies_app.forms.teaching import IndexForm
from cies_app.services import units
from cies_app.services.teaching_evaluation import indices
from cies_app.views.common.pages import errors_shown_on, page, posted


@page("GET", "POST")
def edit_index(request: HttpRequest, slug: str) -> HttpResponse:
    user = request.user
    unit = units.unit_for(user, slug)
    index = indices.current_index(user, unit)
    form = IndexForm(index, posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            saved = indices.revise_index(user, unit, form.cleaned_data["seen"], form.indicators())
            note = _("New rounds use version %(number)d.") % {"number": saved.number}
            messages.success(request, _("Nothing changed.") if saved == index else note)
            return redirect("cies:teaching_index", slug)
    context = {"unit": unit, "index": index, "form": form}
    return render(request, "cies/teaching/index.html", context)
