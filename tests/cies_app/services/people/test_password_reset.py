from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import Notice, OutsideAccount, ReadingLanguage, UnconfirmedAddress
from cies_app.services import tokens
from cies_app.services.enrolment.class_list import Person
from cies_app.services.enrolment.courses import roster
from cies_app.services.people import people
from tests.cies_app.classroom import person, signed_in, url
from tests.cies_app.services.people.links import path_in, twice, use
from tests.cies_app.views.test_forms_sent_twice import opened

ADDRESS, FIRST, NEW = "ada@school.test", "the first of them", "a pendulum swings"


def ask(address=ADDRESS, **headers):
    return Client().post(reverse("password_reset"), {"email": address}, **headers)


@pytest.fixture
def ada():
    return person("ada", email=ADDRESS)


@pytest.fixture
def link(ada, sent):
    ask()
    (letter,) = sent()
    return path_in(letter)


def test_a_link_sets_a_password_once_and_ends_sessions_and_tokens(ada, sent):
    session, secret = signed_in(ada), tokens.make_token(ada, "script", 30)
    assert reverse("password_reset") in Client().get(reverse("login")).text
    # The link names the site's own address, whichever host was asked.
    ask("Ada@School.test", HTTP_HOST="localhost")
    (letter,) = sent()
    assert letter["To"] == ADDRESS
    assert "too common" in use(path_in(letter), "password").text
    assert "Sign in as ada." in use(path_in(letter), NEW).text
    assert use(path_in(letter), "yet another one").status_code == 404
    assert session.get("/").status_code == 302
    assert tokens.owner_of(secret) is None
    assert Client().login(username="ada", password=NEW)


def test_a_link_lasts_an_hour(link, monkeypatch):
    for minutes, status in ((55, 200), (61, 404)):
        later = datetime.now() + timedelta(minutes=minutes)
        monkeypatch.setattr(default_token_generator, "_now", lambda later=later: later)
        assert Client().get(link, follow=True).status_code == status


def test_a_request_that_waited_an_hour_is_dropped(ada, sent):
    ask()
    Notice.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    assert not sent()


def test_the_letter_is_in_its_readers_language(ada, sent):
    ReadingLanguage.objects.create(user=ada, code="zh-hans")
    ask()
    assert [letter["Subject"] for letter in sent()] == ["设置新密码"]


@pytest.mark.parametrize("kind", ["directory", "lms", "no password", "inactive"])
def test_only_a_local_account_with_a_password_is_reset(ada, link, sent, kind):
    ask()
    if kind == "inactive":
        ada.is_active = False
    elif kind == "no password":
        ada.set_unusable_password()
    else:
        source = OutsideAccount.DIRECTORY if kind == "directory" else "https://lms.test"
        OutsideAccount.objects.create(user=ada, source=source, subject="1")
    ada.save()
    assert not sent()
    ask()
    assert not Notice.objects.filter(state="waiting").exists()
    assert use(link, NEW).status_code == 404


def test_a_known_and_an_unknown_address_get_the_same_answers_and_limit(ada, server):
    def answers(address):
        asked = [ask(each) for each in (address, address.upper(), address, address.title())]
        return [(each.status_code, each.get("Location"), "Retry-After" in each) for each in asked]

    sent_on = (302, reverse("password_reset_done"), False)
    assert answers(ADDRESS) == answers("nobody@school.test") == [sent_on] * 3 + [(429, None, True)]
    assert not server.letters
    assert Notice.objects.count() == 1


def test_one_computer_cannot_ask_for_address_after_address(settings):
    settings.CIES = {**settings.CIES, "RATE_LIMITS": {"reset_address": (2, 60)}}
    assert [ask(f"{name}@school.test").status_code for name in "abc"] == [302, 302, 429]
    assert ask(REMOTE_ADDR="127.0.0.2").status_code == 302


@pytest.mark.parametrize("missing", ["SITE_URL", "EMAIL_BACKEND"])
def test_without_mail_the_sign_in_page_says_whom_to_ask(link, settings, missing):
    if missing == "SITE_URL":
        settings.CIES = {**settings.CIES, "SITE_URL": None}
    else:
        settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
    page = Client().get(reverse("login")).text
    assert "Ask this site's administrator" in page
    assert reverse("password_reset") not in page
    assert ask().status_code == Client().get(link).status_code == 404


def test_an_invited_student_resets_their_password_and_no_later_roster_moves_it(
    head, teacher, course, sent
):
    roster().enrol(course, head, Role.TEACHER)
    people.enrol_people(head, course, [Person("s1024", email=ADDRESS)])
    assert "Sign in as s1024." in use(path_in(*sent()), FIRST).text
    people.enrol_people(teacher, course, [Person("s1024", email="okafor@school.test")])
    ask("okafor@school.test")
    assert not sent()
    ask()
    assert "Sign in as s1024." in use(path_in(*sent()), NEW).text


def test_an_unconfirmed_address_gets_no_link_until_an_administrator_confirms_it(
    ada, head, teacher, course, sent
):
    roster().enrol(course, ada, Role.STUDENT)
    form = {"step": "confirm", "key": UnconfirmedAddress.objects.create(user=ada).pk}
    page = url("unit_accounts", course.unit.slug)
    assert signed_in(teacher).post(page, form).status_code == 404
    ask()
    assert not sent()
    assert ADDRESS in signed_in(head).get(page).text
    signed_in(head).post(page, form)
    ask()
    assert len(sent()) == 1


def test_a_new_password_sent_twice_does_not_call_its_link_used(link):
    send = opened(None, link, **twice(NEW))
    assert send().status_code == 302
    assert "Sign in as ada." in send(follow=True).text
