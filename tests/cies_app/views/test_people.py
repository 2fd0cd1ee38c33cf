import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import timezone

from cies_app.adapter import Adapter, Role, Seat
from cies_app.models import Assignment, Course, Enrolment, Invitation, TeachingUnit, UnitMember
from cies_app.services.enrolment import people
from cies_app.services.enrolment.courses import create_course, roster
from tests.cies_app.classroom import person, signed_in, url, waiting

PASSWORD = {"new_password1": "a pendulum swings", "new_password2": "a pendulum swings"}
Users = get_user_model()


def links(response):
    return re.findall(r"http://testserver(/welcome/[\w-]+/)", response.text)


@pytest.fixture
def add(teacher, course):
    def add(class_list):
        form = {"class_list": class_list, "role": "student"}
        return signed_in(teacher).post(url("people", course), form)

    return add


@pytest.fixture
def change(teacher, course):
    return lambda **form: signed_in(teacher).post(url("change_member", course), form, follow=True)


@pytest.fixture
def other_course(unit):
    return create_course(person("root", is_superuser=True), unit, "Chemistry")


def test_only_a_units_staff_and_superusers_create_courses(teacher, student, unit):
    assert signed_in(student).post(url("new_course"), {"name": "Mine"}).status_code == 404
    elsewhere = TeachingUnit.with_slug("elsewhere")
    page = signed_in(teacher).post(
        url("new_course"), {"name": "Optics", "unit": elsewhere.pk}, follow=True
    )
    assert "New assignment" in page.text
    assert Course.objects.get(name="Optics").unit == unit


def test_the_first_administrator_needs_no_unit_set_up(db):
    signed_in(person("root", is_superuser=True)).post(url("new_course"), {"name": "Optics"})
    assert Course.objects.get().unit.slug == "school"


def test_a_new_student_sets_a_password_through_a_link_that_works_once(add, client):
    (link,) = links(add("Ada Lovelace <Ada@example.edu>"))
    assert not Users.objects.get(email="ada@example.edu").has_usable_password()
    assert "too common" in client.post(link, dict.fromkeys(PASSWORD, "password")).text
    assert "Sign in as ada@example.edu" in client.post(link, PASSWORD, follow=True).text
    assert client.login(username="ada@example.edu", password=PASSWORD["new_password1"])
    assert "Physics" in client.get(url("home")).text
    assert Client().post(link, PASSWORD).status_code == 404


def test_an_existing_account_is_enrolled_and_never_given_a_link(add, change):
    head = person("Head", email="head@example.edu")
    from_directory = Users.objects.create_user("directory")
    assert links(add("HEAD@example.edu, A New Name\nhead\ndirectory")) == []
    for user in (head, from_directory):
        assert links(change(renew=user.pk)) == []
        assert Enrolment.objects.get(user=user).role == "student"
    head.refresh_from_db()
    assert (head.check_password("an old password"), head.first_name) == (True, "")


def test_a_new_link_replaces_an_old_or_expired_one(add, change, client):
    (old,) = links(add("ada"))
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(old).status_code == 404
    (new,) = links(change(renew=Users.objects.get(username="ada").pk))
    assert [client.get(link).status_code for link in (old, new)] == [404, 200]


@pytest.mark.parametrize("how", ["password", "signed in", "staff", "unit", "teaches", "work"])
def test_a_link_dies_when_the_account_becomes_more_than_the_teacher_made(
    add, change, client, unit, other_course, how
):
    (link,) = links(add("ada"))
    ada = Users.objects.get(username="ada")
    {
        "password": lambda: ada.set_password("set by an administrator"),
        "signed in": lambda: setattr(ada, "last_login", timezone.now()),
        "staff": lambda: setattr(ada, "is_staff", True),
        "unit": lambda: UnitMember.objects.create(unit=unit, user=ada),
        "teaches": lambda: roster().enrol(other_course, ada, Role.TEACHER),
        "work": lambda: waiting(Assignment.objects.create(course=other_course), ada),
    }[how]()
    ada.save()
    assert client.post(link, PASSWORD).status_code == 404
    assert links(change(renew=ada.pk)) == []


def test_no_new_link_is_made_for_another_teachers_student(add, change, other_course):
    add("ada")
    ada = Users.objects.get(username="ada")
    roster().enrol(other_course, ada, Role.STUDENT)
    assert "An administrator can set its password" in change(renew=ada.pk).text


def test_a_removed_teachers_links_die_and_a_colleague_makes_new_ones(add, teacher, course, client):
    (old,) = links(add("ada"))
    ada, colleague = Users.objects.get(username="ada"), person("ito")
    roster().enrol(course, colleague, Role.TEACHER)
    with pytest.raises(ValidationError):
        people.renew_link(colleague, course, str(ada.pk))
    people.withdraw(colleague, course, str(teacher.pk))
    assert client.get(old).status_code == 404
    new = people.renew_link(colleague, course, str(ada.pk)).token
    assert client.get(url("invitation", new)).status_code == 200


def test_an_account_that_one_teacher_made_teaches_no_course_of_another(add, client, other_course):
    (link,) = links(add("head@example.edu"))
    client.post(link, PASSWORD)
    root = Users.objects.get(username="root")
    with pytest.raises(ValidationError, match="add it to the staff first"):
        people.add_people(root, other_course, "head@example.edu", Role.TEACHER)
    assert Enrolment.objects.get(course=other_course).user == root


def test_a_list_with_a_bad_entry_adds_nobody_and_stays_in_the_form(add):
    page = add("ada@example.edu\no'brien@example.edu")
    assert "o&#x27;brien@example.edu: Enter a valid username" in page.text
    assert "ada@example.edu" in page.text
    assert not Invitation.objects.exists()


def test_a_teacher_removes_a_student_but_not_themselves(teacher, student, add, change):
    add("okafor")
    change(remove=student.pk)
    change(remove=teacher.pk)
    assert list(Enrolment.objects.values_list("user", "role")) == [(teacher.pk, "teacher")]


class Timetable(Adapter):
    name = "Optics"

    def seats_of(self, user):
        return [Seat(7, self.name, "teacher", unit="science")]

    def students_in(self, course_key):
        return Users.objects.none()


def test_a_hosts_adapter_brings_its_courses_and_hides_the_roster(
    teacher, course, settings, monkeypatch
):
    settings.CIES = {**settings.CIES, "ADAPTER": f"{__name__}.Timetable"}
    client = signed_in(teacher)
    home = client.get(url("home")).text
    assert ["Optics" in home, "Physics" in home, "New course" in home] == [True, False, False]
    hosted = Course.objects.get(key="7", unit__slug="science")
    monkeypatch.setattr(Timetable, "name", "Light")
    page = client.get(url("course", hosted)).text
    assert "<h1>Light</h1>" in page
    assert url("people", hosted) not in page
    for address in (url("people", hosted), url("new_course"), url("course", course)):
        assert client.get(address).status_code == 404
