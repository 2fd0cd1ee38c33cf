from datetime import datetime, timedelta

import pytest
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from cies_app.models import Notice, OutsideAccount, ReadingLanguage, UnitMember
from cies_app.services import tokens
from cies_app.services.enrolment import people
from cies_app.services.enrolment.class_list import Person
from cies_app.services.enrolment.courses import create_course
from tests.cies_app.accounts.links import path_in, twice, use
from tests.cies_app.classroom import person, signed_in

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


class TestAnAddressThatATeacherTyped:
    @pytest.fixture
    def invitation(self, teacher, course, sent):
        people.enrol_people(teacher, course, [Person("s1024", email=ADDRESS)])
        return path_in(*sent())

    @pytest.fixture
    def confirmed(self, invitation, django_user_model):
        use(invitation, FIRST, own_address="yes")
        return django_user_model.objects.get(username="s1024")

    @pytest.fixture
    def is_reset(self, sent):
        return lambda: ask().status_code == 302 and bool(sent())

    @pytest.mark.parametrize("answer", ["yes", "no"])
    def test_it_counts_if_the_accounts_owner_calls_it_theirs(self, invitation, is_reset, answer):
        assert f"Is {ADDRESS} your own email address?" in use(invitation, FIRST).text
        assert "Sign in as s1024." in use(invitation, FIRST, own_address=answer).text
        assert is_reset() == (answer == "yes")

    def test_it_still_counts_after_a_reset(self, confirmed, sent, is_reset):
        ask()
        assert "Sign in as s1024." in use(path_in(*sent()), NEW).text
        assert is_reset()

    @pytest.mark.parametrize("answer", ["yes", "no"])
    def test_whoever_changes_the_password_is_asked_again(self, confirmed, is_reset, answer):
        form = twice(NEW, old_password=FIRST, own_address=answer)
        assert signed_in(confirmed).post(reverse("password_change"), form).status_code == 302
        assert is_reset() == (answer == "yes")

    @pytest.mark.parametrize("answer", ["yes", "no"])
    def test_whoever_joins_another_course_is_asked_again(self, confirmed, unit, is_reset, answer):
        UnitMember.objects.create(unit=unit, user=(chemist := person("ito")))
        (offer,) = people.add_people(chemist, create_course(chemist, unit, "Chemistry"), "s1024")
        joined = signed_in(confirmed).post(offer.path, twice(NEW, own_address=answer))
        assert joined.status_code == 302
        assert is_reset() == (answer == "yes")

    def test_a_password_from_an_administrator_ends_it(self, confirmed, is_reset):
        root = signed_in(person("root", is_staff=True, is_superuser=True))
        page = reverse("admin:auth_user_password_change", args=[confirmed.pk])
        assert root.post(page, {"password1": NEW, "password2": NEW}).status_code == 302
        assert not is_reset()

    def test_a_stronger_hash_of_the_same_password_does_not(self, confirmed, is_reset):
        confirmed.password = weak = make_password(FIRST, salt="short")
        confirmed.save()
        assert confirmed.check_password(FIRST)
        assert confirmed.password != weak
        assert is_reset()

    def test_no_later_roster_changes_it(self, confirmed, teacher, course):
        people.enrol_people(teacher, course, [Person("s1024", email="okafor@school.test")])
        confirmed.refresh_from_db()
        assert confirmed.email == ADDRESS
