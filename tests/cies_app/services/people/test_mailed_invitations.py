import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import timezone

from cies_app.models import AuditEntry, Notice, UnitMember
from cies_app.services.enrolment import invitations
from cies_app.services.people import links, people
from cies_app.services.shared.rate_limits import RateLimited
from tests.cies_app.classroom import signed_in, url
from tests.cies_app.services.people.links import path_in, use

ADDRESS, PASSWORD = "ada@school.test", "a pendulum swings"


def logged():
    entries = AuditEntry.objects.filter(action__endswith="_invitation").order_by("pk")
    return list(entries.values_list("actor__username", "action", "student__username"))


@pytest.fixture
def teacher(teacher):
    """One who runs the unit."""
    UnitMember.objects.filter(user=teacher).update(role="administrator")
    return teacher


@pytest.fixture
def ada(teacher, course):
    return people.add_people(teacher, course, ADDRESS)[0].user


@pytest.fixture
def renew(teacher, course, ada):
    return lambda: links.renew(teacher, course.unit, ada)


def test_an_administrator_sees_only_the_links_that_cannot_be_mailed(teacher, course, sent):
    form = {"class_list": f"{ADDRESS}\ns1024", "role": "student"}
    page = signed_in(teacher).post(url("people", course), form, follow=True).text
    assert page.count("/welcome/") == 1
    assert page.count("Goes by email") == 1
    (letter,) = sent()
    assert letter["To"] == ADDRESS
    assert f"Sign in as {ADDRESS}." in use(path_in(letter), PASSWORD).text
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
    page = signed_in(head).post(url("unit_staff", unit.slug), form, follow=True).text
    assert "Goes by email" in page
    assert "/welcome/" not in page
    assert Client().get(path_in(*sent())).status_code == 200


def test_without_mail_the_link_is_shown_and_logged(teacher, course, settings):
    settings.CIES = {**settings.CIES, "SITE_URL": None}
    (added,) = people.add_people(teacher, course, ADDRESS)
    assert logged() == [("okafor", "saw_invitation", ADDRESS)]
    assert f"Sign in as {ADDRESS}." in use(added.link.path, PASSWORD).text


def test_a_new_link_is_mailed_too_and_ends_the_old_one(renew, sent):
    old = path_in(*sent())
    assert [renew().token for _ in range(5)] == [None] * 5
    with pytest.raises(RateLimited):
        renew()
    new = path_in(*sent())
    assert [Client().get(each).status_code for each in (old, new)] == [404, 200]


def test_a_claimed_account_gets_no_new_link(teacher, course, renew, sent):
    use(path_in(*sent()), PASSWORD)
    with pytest.raises(ValidationError, match="in use"):
        renew()
    (again,) = people.add_people(teacher, course, ADDRESS)
    assert (again.link, sent()) == (None, [])


def test_somebody_who_was_removed_in_time_gets_no_letter(teacher, course, ada, sent):
    people.withdraw(teacher, course, str(ada.pk))
    assert not sent()


def test_a_link_ends_when_its_address_is_corrected_and_one_press_replaces_it(teacher, ada, sent):
    astray, client, page = path_in(*sent()), signed_in(teacher), url("unit_links", "school")
    ada.email = "lovelace@school.test"
    ada.save()
    assert Client().get(astray).status_code == 404
    assert "Link no longer works" in client.get(page).text
    assert "Goes by email" in client.post(page, follow=True).text
    (letter,) = sent()
    assert letter["To"] == ada.email
    assert Client().get(path_in(letter)).status_code == 200


def test_the_link_is_shown_only_once_the_server_has_refused_for_good(
    teacher, course, ada, renew, server, sent
):
    server.answer_to_recipient = "450 later"
    assert not sent()
    assert renew().state == links.State.MAILED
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
