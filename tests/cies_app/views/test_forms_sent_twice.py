import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.signals import request_started
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from cies_app.models import Assignment, Course, SentForm, Submission, Token, Upload
from cies_app.services.people import staff
from cies_app.services.shared import sent_forms
from cies_app.signals import housekeeping
from cies_app.standalone.accounts.first_administrator import welcome_path
from tests.cies_app.classroom import person, signed_in, url
from tests.cies_app.services.people.links import twice
from tests.processes import PATIENCE_SECONDS
from tests.visitor import PASSWORD

pytestmark = pytest.mark.django_db(transaction=True)


def opened(user, address, **fields):
    """Gives a function that sends the page's form."""
    browser = (partial(signed_in, user) if user else Client)(enforce_csrf_checks=True)
    page = browser.get(address, follow=True)
    address = page.redirect_chain[-1][0] if page.redirect_chain else address
    fields["csrfmiddlewaretoken"] = str(page.context["csrf_token"])

    def send(follow=False, **more):
        # As when a browser drops the first answer, with its cookies.
        copy = Client(enforce_csrf_checks=True)
        copy.cookies.update(browser.cookies)
        return copy.post(address, fields | more, follow=follow)

    return send


@pytest.fixture
def new_course(teacher, unit):
    return lambda: opened(teacher, url("new_course"), name="Optics", unit=unit.pk)


def test_copies_at_one_moment_make_one_course_and_lead_to_it(new_course):
    send, together = new_course(), Barrier(4, timeout=PATIENCE_SECONDS)

    def click(_):
        together.wait()
        try:
            return send().url
        finally:
            connection.close()

    with ThreadPoolExecutor(together.parties) as threads:
        [address] = set(threads.map(click, range(together.parties)))
    assert address == url("course", Course.objects.get())


def test_a_copy_is_told_what_the_first_was_told(teacher):
    opened(teacher, url("tokens"), name="Export", days=7)()
    revoke = opened(teacher, url("tokens"), revoke=Token.objects.get().pk)
    assert [revoke(follow=True).text.count("The token is revoked.") for _ in range(2)] == [1, 1]


def test_a_form_works_when_it_is_corrected_or_meant_again(new_course):
    send = new_course()
    assert send(name="").status_code == 200
    for name in ("Optics", "Waves", "Optics"):
        send(name=name)
    new_course()()
    assert sorted(Course.objects.values_list("name", flat=True)) == ["Optics"] * 3 + ["Waves"]


def test_a_form_that_met_a_fault_can_be_sent_again(new_course, monkeypatch):
    send = new_course()
    with monkeypatch.context() as patch:
        patch.setattr(Course, "save", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            send()
    send()
    assert Course.objects.count() == 1


def test_a_copy_whose_first_never_ends_says_so_and_is_forgotten_later(new_course, monkeypatch):
    send = new_course()
    send()
    SentForm.objects.update(location="", expires_at=timezone.now())
    monkeypatch.setattr(sent_forms, "MAX_WAIT_SECONDS", 0)
    answer = send()
    assert (answer.status_code, Course.objects.count()) == (409, 1)
    assert "sent this form already" in answer.text
    housekeeping.send(None)
    assert not SentForm.objects.exists()


def test_a_file_sent_twice_is_one_hand_in(student, assignment, unscreened):
    send = opened(student, url("assignment", assignment))
    receipts = {send(recording=SimpleUploadedFile("talk.mp4", b"talk")).url for _ in range(2)}
    assert receipts == {url("submission", Submission.objects.get())}
    assert Upload.objects.count() == 1


def test_a_course_sent_twice_in_the_django_admin_is_made_once(unit):
    root = person("root", is_superuser=True, is_staff=True)
    send = opened(root, reverse("admin:cies_app_course_add"), name="Optics", unit=unit.pk)
    assert send().url == send().url
    assert Course.objects.count() == 1


def test_a_first_password_sent_twice_does_not_call_its_link_used(head, unit):
    (added,) = staff.appoint(head, unit, "ada", "teacher")
    send = opened(None, added.link.path, **twice(PASSWORD))
    assert send().status_code == 302
    assert "Your password is set. Sign in as ada." in send(follow=True).text
    assert send(**twice("another one altogether")).status_code == 404


def test_the_first_administrator_sent_twice_leads_on():
    send = opened(None, welcome_path(), username="head", password1=PASSWORD, password2=PASSWORD)
    assert [send().status_code, send().status_code] == [302, 302]


def click_again_before_the_answer(page, label, made):
    """The site holds the first request until it has the second."""
    together = Barrier(2, timeout=PATIENCE_SECONDS)

    def hold(environ, **_):
        if environ["REQUEST_METHOD"] == "POST":
            together.wait()

    request_started.connect(hold)
    with page.expect_response(lambda response: response.status == 200):
        page.get_by_role("button", name=label).evaluate(
            "(button) => { for (const ms of [100, 600]) setTimeout(() => button.click(), ms); }"
        )
    request_started.disconnect(hold)
    assert made.objects.count() == 1


@pytest.mark.browser
def test_a_double_click_makes_one_assignment(visit, teacher, course):
    page = visit(teacher, url("new_assignment", course))
    page.get_by_label("Title").fill("Lenses")
    click_again_before_the_answer(page, "Create assignment", Assignment)
    expect(page.get_by_role("heading", name="Lenses")).to_be_visible()


@pytest.mark.browser
def test_a_new_token_outlasts_a_double_click_and_a_change_of_language(visit, teacher):
    page = visit(teacher, url("tokens"))
    page.get_by_label("What it is for").fill("Export")
    click_again_before_the_answer(page, "Make token", Token)
    secret = page.get_by_label("Your new token").input_value()
    page.get_by_role("button", name="简体中文").click()
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")
    expect(page.locator("#cies-secret")).to_have_value(secret)
    assert re.fullmatch(r"cies_[\w-]{43}", secret)


@pytest.mark.browser
def test_a_change_of_language_keeps_a_refused_form(visit, teacher):
    page = visit(teacher, url("tokens"))
    page.get_by_label("What it is for").fill("   ")
    page.get_by_label("Days until it expires").fill("123")
    with page.expect_navigation():
        page.get_by_role("button", name="Make token").click()
    with page.context.expect_page() as new_tab:
        page.get_by_role("button", name="简体中文").click()
    expect(new_tab.value.locator("html")).to_have_attribute("lang", "zh-hans")
    assert new_tab.value.url == page.url
    expect(page.get_by_label("Days until it expires")).to_have_value("123")
