from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from cies_app.forms.courses import CourseForm
from cies_app.services import access, courses
from cies_app.services.assignments import workloads
from cies_app.services.feedback import counting_attempts
from cies_app.services.people import count_students
from cies_app.services.terms import terms_for_each
from cies_app.views.pages import page, posted


@page("GET")
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "courses": access.courses_of(request.user),
        "taught": access.keys_taught_by(request.user),
        "may_create": courses.units_open_to(request.user).exists(),
    }
    return render(request, "cies/home.html", context)


@page("GET", "POST")
def new_course(request: HttpRequest) -> HttpResponse:
    units = courses.units_open_to(request.user)
    if not units:
        raise Http404
    form = CourseForm(units, posted(request))
    if form.is_valid():
        return redirect("cies:course", courses.create_course(request.user, **form.cleaned_data).pk)
    return render(request, "cies/course_form.html", {"form": form})


@page("GET")
def course(request: HttpRequest, course_id: UUID) -> HttpResponse:
    user = request.user
    course = access.course_for(user, course_id)
    if not access.teaches(user, course):
        attempts, now = counting_attempts(user, course), timezone.now()
        terms = terms_for_each(user, list(attempts))
        work = [(task, attempt, terms[task]) for task, attempt in attempts.items()]
        return render(
            request, "cies/course_student.html", {"course": course, "work": work, "now": now}
        )
    context = {
        "course": course,
        "workloads": workloads(user, course),
        "students": count_students(user, course),
        "keeps_roster": courses.keeps_roster(),
    }
    return render(request, "cies/course_teacher.html", context)
