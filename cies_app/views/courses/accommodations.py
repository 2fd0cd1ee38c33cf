from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cies_app.forms.accommodations import WAIVERS, AccommodationForm
from cies_app.forms.assignments.deadlines import WithdrawalForm
from cies_app.services import access
from cies_app.services.assignments.accommodations import (
    accommodate,
    accommodations_in,
    withdraw_accommodation,
)
from cies_app.views.common.pages import announce_change, errors_shown_on, page, posted


@page("GET", "POST")
def accommodations(request: HttpRequest, course_id: UUID) -> HttpResponse:
    teacher = request.user
    course = access.course_for(teacher, course_id)
    granted = accommodations_in(teacher, course)
    if (withdrawal := WithdrawalForm(request.POST)).is_valid():
        count = withdraw_accommodation(teacher, course, withdrawal.cleaned_data["withdraw"])
        announce_change(request, _("The accommodation is withdrawn."), count)
        return redirect("cies:accommodations", course.pk)
    key = request.GET.get("student", "")
    earlier = {str(each.student.pk): each.waived for each in granted}
    students = access.students_of(teacher, course)
    initial = {"student": key or None, "waived": earlier.get(key, [])}
    form = AccommodationForm(students, posted(request), initial=initial)
    if form.is_valid():
        with errors_shown_on(form):
            student, waived = form.cleaned_data["student"], form.cleaned_data["waived"]
            # Only a form that showed what they had can take any of it away.
            unseen = [] if str(student.pk) == key else earlier.get(str(student.pk), [])
            count = accommodate(teacher, course, student, [*waived, *unseen])
            announce_change(request, _("The accommodation is saved."), count)
            return redirect("cies:accommodations", course.pk)
    listed = [(each, [WAIVERS[name] for name in each.waived]) for each in granted]
    context = {"course": course, "form": form, "accommodations": listed}
    return render(request, "cies/accommodations.html", context)
