from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cies_app.forms.assignments.deadlines import ExtensionForm, WithdrawalForm
from cies_app.services import access
from cies_app.services.assignments import deadlines
from cies_app.views.common.pages import errors_shown_on, page, posted


@page("GET", "POST")
def extensions(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    teacher = request.user
    assignment = access.assignment_for(teacher, assignment_id)
    students = access.students_of(teacher, assignment.course)
    if (withdrawal := WithdrawalForm(request.POST)).is_valid():
        deadlines.withdraw_extension(teacher, assignment, withdrawal.cleaned_data["withdraw"])
        messages.success(request, _("The extension is withdrawn."))
        return redirect("cies:extensions", assignment.pk)
    form = ExtensionForm(students, posted(request), initial={"student": request.GET.get("student")})
    if form.is_valid():
        with errors_shown_on(form):
            given = form.cleaned_data
            more = given["due_at"], given["extra_attempts"] or 0
            deadlines.extend(teacher, given["student"], assignment, *more, keep_the_rest=True)
            messages.success(request, _("The extension is saved."))
            return redirect("cies:extensions", assignment.pk)
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "form": form,
        "to_correct": deadlines.penalised_despite_extension(teacher, assignment),
        "extensions": deadlines.extensions_of(teacher, assignment),
    }
    return render(request, "cies/extensions.html", context)
