from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cies_app.forms.courses import CourseForm
from cies_app.services import access
from cies_app.services.enrolment import courses
from cies_app.services.people import account_requests
from cies_app.services.people.people import count_students
from cies_app.services.queues.to_do import to_do_of
from cies_app.services.queues.workloads import workloads
from cies_app.services.students.coursework import coursework_of
from cies_app.views.common.pages import page, posted
from cies_app.views.queue.queue import progress_bar


@page("GET")
def home(request: HttpRequest) -> HttpResponse:
    held, taught = access.courses_of(request.user), access.keys_taught_by(request.user)
    current = [each for each in held if not each.archived]
    teaches = [each for each in current if each.key in taught]
    takes = [each for each in current if each.key not in taught]
    context = {
        "courses": current,
        "to_do": to_do_of(request.user, teaches) if teaches else None,
        "work": coursework_of(request.user, *takes) if takes else None,
        "archived": [each for each in held if each.archived],
        "units": account_requests.counted_by_unit(request.user),
        "taught": taught,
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
        return render(request, "cies/course_student.html", {"course": course})
    loads = workloads(user, course)
    context = {
        "course": course,
        "workloads": [(load, progress_bar(load.by_state)) for load in loads],
        "appeals": sum(load.appeals for load in loads),
        "students": count_students(user, course),
        "keeps_roster": courses.keeps_roster(),
    }
    return render(request, "cies/course_teacher.html", context)
