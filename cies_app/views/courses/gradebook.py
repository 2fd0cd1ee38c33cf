"""The gradebook of a course, one student's row of it, and its files."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from cies_app.forms.gradebook import ExcusalForm, WeightsForm
from cies_app.models import Assignment
from cies_app.services import access
from cies_app.services.gradebook.columns import set_weights
from cies_app.services.gradebook.excusals import set_excused
from cies_app.services.gradebook.files import gradebook_file
from cies_app.services.gradebook.rows import gradebook_page, row_of
from cies_app.services.results.downloads import sheet_download
from cies_app.views.common.pages import page, posted


@page("GET", "POST")
def grades(request: HttpRequest, course_id: UUID) -> HttpResponse:
    teacher = request.user
    course = access.course_for(teacher, course_id)
    book, shown = gradebook_page(teacher, course, request.GET.get("page"))
    form = WeightsForm(book.columns, posted(request))
    if form.is_valid():
        set_weights(teacher, course, form.changed_weights)
        messages.success(request, _("The weights are saved."))
        return redirect(request.get_full_path())
    context = {"course": course, "book": book, "page": shown, "form": form}
    return render(request, "cies/gradebook/course.html", context)


@page("GET", "POST")
def student_grades(request: HttpRequest, course_id: UUID, person_key: str) -> HttpResponse:
    teacher = request.user
    course = access.course_for(teacher, course_id)
    row = row_of(teacher, course, person_key)
    form = ExcusalForm(posted(request))
    if form.is_valid() and (key := form.cleaned_data["excuse"] or form.cleaned_data["count"]):
        assignment = get_object_or_404(Assignment, course=course, pk=key)
        set_excused(teacher, row.student, assignment, excused := bool(form.cleaned_data["excuse"]))
        note = (
            _("“%(title)s” is left out of this student's total.")
            if excused
            else _("This student is no longer excused from “%(title)s”.")
        )
        messages.success(request, note % {"title": assignment.title})
        return redirect(request.get_full_path())
    return render(request, "cies/gradebook/student.html", {"course": course, "row": row})


@page("GET")
def grades_file(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course, name = access.course_for(request.user, course_id), request.GET.get("as", "xlsx")
    file, kind = gradebook_file(request.user, course, name)
    return sheet_download(file, course.name if name == kind else f"{name} {course.name}", kind)
