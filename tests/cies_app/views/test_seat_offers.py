import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user_model
from django.test import Client
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import SeatOffer, UnitMember
from cies_app.services import access, tokens
from cies_app.services.enrolment import invitations, people
from cies_app.services.enrolment.courses import create_course, roster
from tests.cies_app.accounts.links import twice
from tests.cies_app.classroom import person, signed_in, url

KNOWN_TO_THE_TEACHER, NEW = "the teacher chose this", "a pendulum swings"


def ada():
    return get_user_model().objects.get(username="ada")


@pytest.fixture
def chemist(unit):
    user = person("ito")
    UnitMember.objects.create(unit=unit, user=user)
    return user


@pytest.fixture
def chemistry(chemist, unit):
    return create_course(chemist, unit, "Chemistry")


@pytest.fixture
def link(teacher, course, chemist, chemistry):
    """To Chemistry, for an account whose password the teacher of Physics has set."""
    (added,) = people.add_people(teacher, course, "ada")
    invitations.accept(added.token, KNOWN_TO_THE_TEACHER)
    form = {"class_list": "ada", "role": "student"}
    page = signed_in(chemist).post(url("people", chemistry), form)
    return re.search(r"http://testserver(/join/[\w-]+/)", page.text)[1]


def test_whoever_made_an_account_never_gets_into_another_teachers_course(link, chemistry):
    impostor, owner = signed_in(ada()), signed_in(ada())
    secret = tokens.make_token(ada(), "kept by the teacher", 30)
    assert impostor.get(url("course", chemistry)).status_code == 404
    assert "have not used here" in owner.post(link, twice(KNOWN_TO_THE_TEACHER)).text
    assert "<h1>Chemistry</h1>" in owner.post(link, twice(NEW), follow=True).text
    assert impostor.get(url("course", chemistry)).status_code == 302
    assert not impostor.login(username="ada", password=KNOWN_TO_THE_TEACHER)
    assert tokens.owner_of(secret) is None
    assert owner.post(link, twice("yet another one")).status_code == 404


def test_the_link_alone_opens_nothing(link, chemist, chemistry):
    assert Client().post(link, twice(NEW)).url.startswith("/accounts/sign-in/")
    assert signed_in(chemist).post(link, twice(NEW)).status_code == 404
    assert ada().check_password(KNOWN_TO_THE_TEACHER)
    assert chemistry.key not in access.seats(ada())


@pytest.mark.parametrize("how", ["expired", "replaced", "removed", "teacher left"])
def test_a_link_to_join_ends(link, chemist, chemistry, how):
    key = str(ada().pk)
    assert "Yet to join" in signed_in(chemist).get(url("people", chemistry)).text
    {
        "expired": lambda: SeatOffer.objects.update(expires_at=timezone.now() - timedelta(1)),
        "replaced": lambda: people.renew_link(chemist, chemistry, key),
        "removed": lambda: people.withdraw(chemist, chemistry, key),
        "teacher left": lambda: roster().withdraw(chemistry, chemist),
    }[how]()
    assert signed_in(ada()).post(link, twice(NEW)).status_code == 404


def test_a_teacher_passes_on_one_link_for_all_of_their_courses(link, teacher, chemist, unit):
    signed_in(ada()).post(link, twice(NEW))
    for each in (teacher, chemist):
        (added,) = people.add_people(each, create_course(each, unit, "Next term"), "ada")
        assert (added.newly_enrolled, added.token) == (True, None)


def test_naming_a_colleague_as_a_teacher_does_not_vouch_for_an_account(
    link, course, chemist, chemistry
):
    roster().enrol(course, chemist, Role.TEACHER)
    assert people.add_people(chemist, chemistry, "ada")[0].must_join


def test_an_unused_account_that_its_teacher_has_dropped_starts_afresh(
    teacher, course, chemist, chemistry
):
    (old,) = people.add_people(teacher, course, "ada")
    people.withdraw(teacher, course, str(ada().pk))
    (new,) = people.add_people(chemist, chemistry, "ada")
    assert people.add_people(teacher, course, "ada")[0].must_join
    assert [invitations.invited_user(each.token) for each in (old, new)] == [None, ada()]
