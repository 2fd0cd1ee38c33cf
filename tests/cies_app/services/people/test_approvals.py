"""Administrators make accounts, and teachers enrol them."""

import csv
import io

import pytest
from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.serializers import serialize
from django.test import Client

from cies_app.adapter import Role
from cies_app.models import AccountRequest, StudentId, UnitMember
from cies_app.services.administration import erasure, student_export
from cies_app.services.enrolment.class_list import Person
from cies_app.services.enrolment.courses import create_course, roster
from cies_app.services.people import account_requests, people
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import person, signed_in, url
from tests.cies_app.services.people.links import use

Users = get_user_model()


def add(teacher, course, class_list):
    form = {"class_list": class_list, "role": "student"}
    return signed_in(teacher).post(url("people", course), form, follow=True)


def waiting():
    return list(AccountRequest.objects.order_by("pk").values_list("pk", flat=True))


def answer(head, step, keys):
    form = {"step": step, "key": keys}
    return signed_in(head).post(url("unit_accounts", "school"), form, follow=True)


def logins_in(course):
    return set(roster().students_in(course.key).values_list("username", flat=True))


def test_a_teacher_enrols_the_known_makes_no_account_and_sees_no_link(teacher, course, sent):
    person("wei")
    page = add(teacher, course, "wei\ns1024\nada@school.test").text
    assert "/welcome/" not in page
    assert set(Users.objects.values_list("username", flat=True)) == {"okafor", "wei"}
    assert "2 people have no account" in page
    assert (logins_in(course), sent()) == ({"wei"}, [])
    for name in ("unit_accounts", "unit_links"):
        assert signed_in(teacher).get(url(name, "school")).status_code == 404


def test_one_approval_serves_every_teacher_and_one_password_every_course(head, teacher, course):
    UnitMember.objects.create(unit=course.unit, user=(ito := person("ito")))
    chemistry, biology = (create_course(ito, course.unit, each) for each in ("Chem", "Biology"))
    add(teacher, course, "s1024, Ada Lovelace"), add(ito, chemistry, "S1024")
    assert "2 accounts to approve" in signed_in(head).get(url("home")).text
    ((link, _address),) = answer(head, "approve", waiting()).context["rows"]
    assert link.user.get_full_name() == "Ada Lovelace"
    use(link.path, "a pendulum swings")
    add(ito, biology, "s1024")
    client = Client()
    assert client.login(username="s1024", password="a pendulum swings")
    assert len(client.get(url("home")).context["courses"]) == 3


def test_only_the_ticked_are_answered_and_a_teacher_can_take_a_request_back(head, teacher, course):
    add(teacher, course, "ada\nbo\ncy\ndi")
    ada, bo, cy, di = waiting()
    answer(head, "approve", [ada, "no key"]), answer(head, "decline", [bo])
    signed_in(teacher).post(url("people", course), {"cancel": cy})
    answer(head, "approve", [ada, bo, cy])
    assert (logins_in(course), waiting()) == ({"ada"}, [di])


def test_an_approval_does_not_cover_an_address_that_was_changed_since(head, teacher, course, sent):
    people.enrol_people(teacher, course, [Person("s1024", email="ada@school.test")])
    seen = waiting()
    people.enrol_people(teacher, course, [Person("s1024", email="okafor@school.test")])
    answer(head, "approve", seen)
    assert (logins_in(course), len(waiting()), sent()) == (set(), 1, [])


def test_links_download_together_and_the_database_holds_none(head, course, settings):
    roster().enrol(course, head, Role.TEACHER)
    add(head, course, "s1, =Ada\ns2, Bo")
    sheet = signed_in(head).get(url("unit_links", "school"), {"as": "csv"})
    _header, *rows = csv.reader(io.StringIO(sheet.content.decode("utf-8-sig")))
    assert [row[:2] for row in rows] == [["'=Ada", "s1"], ["Bo", "s2"]]
    stored = "".join(serialize("json", model._base_manager.all()) for model in apps.get_models())
    for *_person, link in rows:
        assert Client().get(link).status_code == 200
        assert link.split("/")[-2] not in stored
    settings.SECRET_KEY = "another, as after restoring a backup without it"
    assert "/welcome/" not in signed_in(head).get(url("unit_links", "school")).text


def test_rest_asks_approves_and_lists_the_links(head, teacher, course):
    marker, administrator = Caller(teacher), Caller(head)
    asked = marker.post("people", course, pasted="ada\nbo\ncy")
    assert {(each["awaits_approval"], each["person"], each["invitation"]) for each in asked} == {
        (True, None, None)
    }
    ada, bo, cy = (each["id"] for each in administrator.rows("unit_requests", "school"))
    marker.post("approve_requests", "school", requests=[ada], status=404)
    marker.post("cancel_requests", course, requests=[bo], status=204)
    administrator.post("decline_requests", "school", requests=[cy], status=204)
    (made,) = administrator.post("approve_requests", "school", requests=[ada, bo, cy])
    key = made["person"]["key"]
    marker.post("invitation", course, key, status=400)
    assert administrator.rows("links", "school")[0]["invitation"] == made["invitation"]
    new = administrator.post("new_link", "school", key)["invitation"]
    assert [Client().get(each).status_code for each in (made["invitation"], new)] == [404, 200]


@pytest.fixture
def listed_twice(teacher, course, unit):
    """With an ID in one course, and a request from before their account in another."""
    people.add_people(teacher, create_course(teacher, unit, "Optics"), "Ada L <ada@school.test>")
    ada = person("ada", email="Ada@school.test")
    people.enrol_people(teacher, course, [Person("ada", student_id="20240017")])
    return ada


def test_erasure_covers_ids_and_requests(head, unit, listed_twice):
    assert erasure.erase(head, unit, listed_twice)
    assert not StudentId.objects.exists()
    assert not account_requests.of_unit(head, unit).exists()


def test_exports_cover_ids_and_requests(head, unit, listed_twice):
    own = next(student_export.own_data(listed_twice))
    held = next(student_export.data_held_on(head, unit, listed_twice))
    assert b"20240017" in own.record_as_json()
    assert all(each in held.record_as_json() for each in (b"20240017", b"Ada L"))
