"""The totals of the work whose rows are all marked, to be saved together."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext

from cies_app.adapter import Role
from cies_app.services import access
from cies_app.services.by_point import finishing
from cies_app.views.by_point.forms import TotalsForm
from cies_app.views.common.pages import page


@page("GET", "POST")
def save_totals(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    teacher = request.user
    assignment = access.assignment_for(teacher, assignment_id)
    access.require(Role.TEACHER, teacher, assignment.course)
    causes: dict[UUID, str] = {}
    if request.method == "POST":
        if not (form := TotalsForm(request.POST)).is_valid():
            raise BadRequest
        outcome = finishing.save_totals(teacher, assignment, form.cleaned_data["total"])
        count = len(outcome.done)
        note = ngettext("%(count)d total is saved.", "%(count)d totals are saved.", count)
        if skipped := len(outcome.skipped):
            left = ngettext("%(count)d is not.", "%(count)d are not.", skipped) % {"count": skipped}
            messages.warning(request, f"{note % {'count': count}} {left}")
            causes = {each.pk: cause for each, cause in outcome.skipped}
        else:
            messages.success(request, note % {"count": count})
            more = finishing.fully_marked(teacher, assignment).exists()
            return redirect("cies:by_point_totals" if more else "cies:assignment", assignment.pk)
    totals = finishing.totals_of(teacher, assignment)
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "totals": [(each, causes.get(each.submission.pk)) for each in totals],
        "is_full": len(totals) == finishing.TOTALS_AT_ONCE,
    }
    return render(request, "cies/by_point/totals.html", context)
