import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import AuditEntry, Course, Notice
from cies_app.services.enrolment import invitations, people
from cies_app.services.enrolment.class_list import Person
from cies_app.services.enrolment.courses import roster
from cies_app.services.rates import RateLimited
from tests.cies_app.accounts.links import path_in, use
from tests.cies_app.classroom import person, signed_in, url

ADDRESS, PASSWORD = "ada@school.test", "a pendulum swings"


def logged():
    entries = AuditEntry.objects.filter(action__endswith="_invitation").order_by("pk")
    return list(entries.values_list("actor__username", "action", "student__username"))


@pytest.fixture
def ada(teacher, course):
    return people.add_people(teacher, course, ADDRESS)[0].user


@pytest.fixture
def renew(teacher, course, ada):
    return lambda: people.renew_link(teacher, course, str(ada.pk))


def test_a_teacher_sees_only_the_links_that_cannot_be_mailed(teacher, course, sent):
    form = {"class_list": f"{ADDRESS}\ns1024", "role": "student"}
    page = signed_in(teacher).post(url("people", course), form).text
    assert page.count("/welcome/") == 1
    assert ADDRESS in page.partition("get their link by email")[2]
    assert "sign in as usual" not in page
    (letter,) = sent()
    assert letter["To"] == ADDRESS
    assert f"Sign in as {ADDRESS}." in use(path_in(letter), PASSWORD, own_address="yes").text
    assert logged() == [
        ("okafor", "mailed_invitation", ADDRESS),
        ("okafor", "saw_invitation", "s1024"),
    ]


def test_rest_holds_back_the_link_too(teacher, course):
    answer = signed_in(teacher).post(
        f"/api/v1/courses/{course.pk}/people/", {"pasted": ADDRESS}, "application/json"
    )
    assert [(each["invitation"], each["mailed"]) for each in answer.json()] == [(None, True)]


def test_new_staff_are_invited_by_mail(head, unit, sent):
    form = {"names": ADDRESS, "role": "teacher"}
    page = signed_in(head).post(url("unit_staff", unit.slug), form).text
    assert "get their link by email" in page
    assert "/welcome/" not in page
    assert Client().get(path_in(*sent())).status_code == 200


def test_without_mail_the_link_is_shown_and_logged_and_asks_nothing(teacher, course, settings):
    settings.CIES = {**settings.CIES, "SITE_URL": None}
    (added,) = people.add_people(teacher, course, ADDRESS)
    assert logged() == [("okafor", "saw_invitation", ADDRESS)]
    assert f"Sign in as {ADDRESS}." in use(added.path, PASSWORD).text


def test_a_new_link_is_mailed_too_and_ends_the_old_one(renew, sent):
    old = path_in(*sent())
    assert [renew().token for _ in range(5)] == [None] * 5
    with pytest.raises(RateLimited):
        renew()
    new = path_in(*sent())
    assert [Client().get(each).status_code for each in (old, new)] == [404, 200]


def test_a_claimed_account_gets_no_new_link(teacher, course, renew, sent):
    use(path_in(*sent()), PASSWORD, own_address="yes")
    with pytest.raises(ValidationError, match="in use"):
        renew()
    (again,) = people.add_people(teacher, course, ADDRESS)
    assert (again.token, again.mailed, sent()) == (None, False, [])


@pytest.fixture(params=[False, True], ids=["a teacher", "a superuser"])
def inviter(request, teacher):
    teacher.is_superuser = request.param
    teacher.save()
    return teacher


def test_somebody_who_was_removed_in_time_gets_no_letter(inviter, course, ada, sent):
    people.withdraw(inviter, course, str(ada.pk))
    assert not sent()


class TestAWrongAddress:
    @pytest.fixture
    def add(self, teacher, course):
        listed = [Person("s1024", email="adam@school.test")]
        return lambda: people.enrol_people(teacher, course, listed)[0]

    @staticmethod
    def correct(user):
        user.email = ADDRESS
        user.save()

    def test_its_link_ends_when_it_is_corrected(self, add, sent):
        user, astray = add().user, path_in(*sent())
        assert not add().mailed
        assert Client().get(astray).status_code == 200
        self.correct(user)
        assert Client().get(astray).status_code == 404
        assert add().mailed

    @pytest.mark.parametrize("letter_left", [True, False])
    def test_whoever_is_added_again_gets_a_new_link(self, teacher, course, add, sent, letter_left):
        user = add().user
        astray = [path_in(*sent())] if letter_left else []
        people.withdraw(teacher, course, str(user.pk))
        assert not sent()
        self.correct(user)
        assert add().mailed
        (letter,) = sent()
        assert letter["To"] == ADDRESS
        assert Client().get(path_in(letter)).status_code == 200
        assert all(Client().get(each).status_code == 404 for each in astray)


def test_a_link_that_a_removal_ended_never_works_again(inviter, course):
    (first,) = people.add_people(inviter, course, "s1024")
    people.withdraw(inviter, course, str(first.user.pk))
    assert invitations.invited_user(first.token) is None
    (second,) = people.add_people(inviter, course, "s1024")
    assert invitations.invited_user(first.token) is None
    assert invitations.invited_user(second.token) == first.user


def test_an_ended_link_stays_ended_where_no_new_one_may_be_given(teacher, course):
    (first,) = people.add_people(teacher, course, "s1024")
    sonnets = Course.objects.create(unit=course.unit, name="Sonnets")
    roster().enrol(sonnets, first.user, Role.STUDENT)
    people.withdraw(teacher, course, str(first.user.pk))
    (second,) = people.add_people(teacher, course, "s1024")
    assert (second.newly_enrolled, second.token) == (True, None)
    assert invitations.invited_user(first.token) is None


def test_the_link_is_shown_only_once_the_server_has_refused_for_good(
    teacher, course, ada, renew, server, sent
):
    server.answer_to_recipient = "450 later"
    assert not sent()
    assert renew().mailed
    server.answer_to_recipient = "550 nobody of that name"
    assert not sent()
    assert "Email not delivered" in signed_in(teacher).get(url("people", course)).text
    assert invitations.invited_user(renew().token) == ada
    assert logged()[-1] == ("okafor", "saw_invitation", ADDRESS)


def test_a_second_try_brings_a_link_that_works(ada, server, sent):
    server.answer_to_recipient = "450 later"
    assert not sent()
    server.answer_to_recipient = "250 ok"
    Notice.objects.update(not_before=timezone.now())
    assert Client().get(path_in(*sent())).status_code == 200


@pytest.mark.parametrize(("login", "mailed"), [(ADDRESS, True), ("s1024", False)])
def test_a_successors_link_goes_to_no_address_that_only_the_first_teacher_chose(
    teacher, course, sent, login, mailed
):
    (added,) = people.enrol_people(teacher, course, [Person(login, email=ADDRESS)])
    roster().enrol(course, successor := person("ito"), Role.TEACHER)
    roster().withdraw(course, teacher)
    for _ in range(2):
        assert people.renew_link(successor, course, str(added.user.pk)).mailed == mailed
        assert len(sent()) == mailed
