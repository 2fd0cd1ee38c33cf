"""Every URL, with every method, as everyone who has no business there."""

import re
from html import unescape

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.core.serializers import serialize
from django.db import transaction
from django.test import Client
from django.urls import reverse

from cies_app.models import Submission, TeachingUnit
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.enrolment.courses import create_course, roster
from tests.cies_app.classroom import TOO_SLOW, person, signed_in
from tests.cies_app.whole_site.school import OF_THE_COURSE, OF_THE_STUDENT, enrolled, member

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
ALL_ROLES = ("administrator", "teacher", "student")
NAMES_NO_ROW = {"kind", "token"}
# It names a row, but opens by its token and to no role.
BY_SECRET = {"password_reset_confirm"}
ONE_STUDENTS = {"submission_id", "upload_id", "student_id"}
# Counts of a person's own requests.
BOOKKEEPING = {"ratecount", "readinglanguage"}


def stored():
    models = apps.get_app_config("cies_app").get_models()
    kept = [model for model in models if model._meta.model_name not in BOOKKEEPING]
    return [serialize("python", model._base_manager.order_by("pk")) for model in kept]


def answers(client, school, methods=METHODS):
    for name, holds, address in school.addresses():
        if name != "logout":
            for method in methods:
                response = school.send(client, method, address)
                text = unescape(response.getvalue().decode(errors="replace"))
                yield f"{method} {name}", holds - NAMES_NO_ROW, response.status_code, text


def with_own_course(unit, role):
    tutor = member(unit, "tutor", "teacher" if role == "student" else role)
    course = create_course(tutor, unit, "Poetry")
    set_assignment(tutor, course, "Sonnets")
    return enrolled(course, "poet") if role == "student" else tutor


def withdrawn(school):
    user = enrolled(school.course, "leaver")
    roster().withdraw(school.course, user)
    return user


def with_every_permission(school):
    user = person("clerk", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(content_type__app_label="cies_app"))
    return user


OUTSIDERS = {
    **{
        f"another unit's {role}": lambda _, role=role: with_own_course(
            TeachingUnit.with_slug("arts"), role
        )
        for role in ALL_ROLES
    },
    **{
        f"another course's {role}": lambda school, role=role: with_own_course(school.unit, role)
        for role in ("teacher", "student")
    },
    "a student who left": withdrawn,
    "a clerk with Django's permissions": with_every_permission,
}


@pytest.mark.parametrize("who", OUTSIDERS)
def test_an_outsider_reaches_nothing_and_changes_nothing(school, who):
    client = signed_in(OUTSIDERS[who](school))
    before = stored()
    leaks = [
        (request, status)
        for request, rows, status, text in answers(client, school)
        if (rows and status not in (404, 405)) or OF_THE_COURSE in text or OF_THE_STUDENT in text
    ]
    assert leaks == []
    assert stored() == before


def test_a_visitor_reaches_nothing(school):
    for request, rows, status, text in answers(Client(), school, ("GET", "POST")):
        assert not rows or status in (302, 401, 403, 404, 405), request
        assert OF_THE_COURSE not in text, request


def test_a_classmate_reaches_nothing_of_another_student(school):
    client = signed_in(enrolled(school.course, "classmate"))
    before = stored()
    leaks = [
        (request, status)
        for request, rows, status, text in answers(client, school)
        if (rows & ONE_STUDENTS and status not in (404, 405)) or OF_THE_STUDENT in text
    ]
    assert leaks == []
    assert stored() == before


def test_a_units_administrator_opens_no_work_of_a_course_that_they_do_not_teach(school):
    for request, rows, status, _ in answers(signed_in(school.dean), school, ("GET",)):
        assert not rows & (ONE_STUDENTS | {"assignment_id"}) or status in (404, 405), request


def test_a_student_learns_no_probability_and_no_unreleased_verdict(school):
    school.keys["submission_id"] = school.keys["submission_id"][1:]
    for request, rows, _, text in answers(signed_in(school.student), school, ("GET",)):
        assert "0.137" not in text, request
        assert "Zqmass" not in text, request
        assert "submission_id" not in rows or TOO_SLOW not in text, request


def test_each_url_that_names_a_row_opens_to_somebody(school):
    """Or its 404s above would prove nothing."""
    closed = {name for name, holds, _ in school.addresses() if holds - NAMES_NO_ROW}
    for user in school.insiders.values():
        client = signed_in(user)
        for name, _, address in school.addresses():
            for method in METHODS if name in closed else ():
                with transaction.atomic():
                    status = school.send(client, method, address).status_code
                    transaction.set_rollback(True)
                if status not in (404, 405):
                    closed.discard(name)
                    break
    assert closed == BY_SECRET


@pytest.mark.parametrize("is_superuser", [False, True])
def test_the_admin_opens_to_superusers_alone(school, is_superuser):
    user = with_every_permission(school)
    user.is_superuser = is_superuser
    user.save()
    client = signed_in(user)
    for model in admin.site._registry:
        if model._meta.app_label.startswith("cies"):
            name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
            rows = model._base_manager.all()[:1]
            pages = [reverse(f"{name}_change", args=[row.pk]) for row in rows]
            for address in (reverse(f"{name}_changelist"), *pages):
                assert client.get(address).status_code == (200 if is_superuser else 403), address


def admin_pages(client):
    """Each list, each row's pages, and what asks before one row or all are deleted."""
    yield client.get(reverse("admin:index"))
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        keys = list(model._base_manager.values_list("pk", flat=True))
        yield client.get(listing := reverse(f"{name}_changelist"))
        if keys:
            yield client.post(listing, {"action": "delete_selected", "_selected_action": keys})
        for key in keys:
            for page in ("change", "history", "delete"):
                yield client.get(reverse(f"{name}_{page}", args=[key]))


def test_the_admin_shows_no_work_to_a_superuser_who_teaches(school):
    school.teacher.is_superuser = school.teacher.is_staff = True
    school.teacher.save()
    # A key would tie a name to a hand-in that is marked without one.
    keys = map(str, Submission.objects.values_list("pk", flat=True))
    of_the_work = re.compile("|".join([*keys, "qualified", r"0\.137", "swing", "look up"]), re.I)
    pages = list(admin_pages(signed_in(school.teacher)))
    assert {page.status_code for page in pages} == {200}
    assert [page.request["PATH_INFO"] for page in pages if of_the_work.search(page.text)] == []


def test_a_superuser_who_teaches_opens_no_practice_run(school):
    school.teacher.is_superuser = school.teacher.is_staff = True
    school.teacher.save()
    school.keys["submission_id"] = [Submission.objects.get(practice=True).pk]
    for request, rows, status, _ in answers(signed_in(school.teacher), school, ("GET",)):
        assert "submission_id" not in rows or status in (404, 405), request
