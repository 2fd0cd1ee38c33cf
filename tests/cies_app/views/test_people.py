import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user_model
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from cies_app.adapter import Adapter, Role, Seat
from cies_app.models import Course, Enrolment, Invitation, TeachingUnit, UnitMember
from cies_app.services.enrolment.courses import create_course, roster
from cies_app.services.people import people, staff
from tests.cies_app.classroom import person, signed_in, url

PASSWORD = {"new_password1": "a pendulum swings", "new_password2": "a pendulum swings"}
Users = get_user_model()


def links(response):
    return re.findall(r"http://testserver(/welcome/[\w-]+/)", response.text)


@pytest.fixture
def add(head, course):
    """As a teacher who runs the unit."""
    roster().enrol(course, head, Role.TEACHER)

    def add(class_list):
        form = {"class_list": class_list, "role": "student"}
        return signed_in(head).post(url("people", course), form, follow=True)

    return add


@pytest.fixture
def renew(head):
    page = url("unit_links", "school")
    return lambda user: signed_in(head).post(page, {"renew": user.pk}, follow=True)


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


def test_an_existing_account_is_enrolled_and_never_given_a_link(add, renew):
    dean = person("Dean", email="dean@example.edu")
    from_directory = Users.objects.create_user("directory")
    assert links(add("DEAN@example.edu, A New Name\ndean\ndirectory")) == []
    for user in (dean, from_directory):
        assert renew(user).status_code == 404
        assert Enrolment.objects.get(user=user).role == "student"
    dean.refresh_from_db()
    assert (dean.check_password("an old password"), dean.first_name) == (True, "")


def test_a_new_link_replaces_an_old_or_expired_one(add, renew, client):
    (old,) = links(add("ada"))
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(old).status_code == 404
    (new,) = links(renew(Users.objects.get(username="ada")))
    assert [client.get(link).status_code for link in (old, new)] == [404, 200]


@pytest.mark.parametrize("how", ["password", "signed in", "staff", "superuser", "removed"])
def test_a_link_ends_when_the_account_is_no_longer_what_was_made(add, renew, client, course, how):
    (link,) = links(add("ada"))
    ada = Users.objects.get(username="ada")
    {
        "password": lambda: ada.set_password("set by an administrator"),
        "signed in": lambda: setattr(ada, "last_login", timezone.now()),
        "staff": lambda: setattr(ada, "is_staff", True),
        "superuser": lambda: setattr(ada, "is_superuser", True),
        "removed": lambda: roster().withdraw(course, ada),
    }[how]()
    ada.save()
    assert client.post(link, PASSWORD).status_code == 404
    assert links(renew(ada)) == []


def test_a_former_administrators_links_end_and_a_colleague_makes_new_ones(add, head, unit, client):
    (old,) = links(add("ada"))
    UnitMember.objects.create(unit=unit, user=(dean := person("dean")), role="administrator")
    colleague, page = signed_in(dean), url("unit_links", unit.slug)
    assert links(colleague.get(page)) == []
    staff.change_role(dean, unit, UnitMember.objects.get(user=head).pk, "teacher")
    assert client.get(old).status_code == 404
    (new,) = links(colleague.post(page, follow=True))
    assert client.get(new).status_code == 200


def test_another_units_administrator_enrols_an_unused_account_but_gets_no_link(add, client):
    (link,) = links(add("ada"))
    arts, tutor = TeachingUnit.with_slug("arts"), person("tutor")
    UnitMember.objects.create(unit=arts, user=tutor, role="administrator")
    (added,) = people.add_people(tutor, create_course(tutor, arts, "Poetry"), "ada")
    assert (added.newly_enrolled, added.link) == (True, None)
    asked = signed_in(tutor).post(url("unit_links", "arts"), {"renew": added.user.pk})
    assert (asked.status_code, client.get(link).status_code) == (404, 200)


def test_a_list_with_a_bad_entry_adds_nobody_and_stays_in_the_form(add):
    page = add("ada@example.edu\no'brien@example.edu")
    assert "o&#x27;brien@example.edu: Enter a valid username" in page.text
    assert "ada@example.edu" in page.text
    assert not Invitation.objects.exists()


def test_a_teacher_removes_a_student_but_not_themselves(teacher, student, course):
    people.add_people(teacher, course, "okafor")
    for user in (student, teacher):
        signed_in(teacher).post(reverse("cies:remove_person", args=[course.pk, user.pk]))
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
