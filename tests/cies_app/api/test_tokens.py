import re
from base64 import b64encode
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from cies_app.models import AuditEntry, OutsideAccount, Submission, Token
from cies_app.services.tokens import MAX_TOKENS, make_token
from tests.cies_app.api.caller import address, with_token
from tests.cies_app.classroom import PLAYBACK, signed_in, url
from tests.cies_app.tus_client import PIECE_TYPE


def ask(secret):
    return Client().get(address("me"), headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_briefly_and_works_until_its_owner_revokes_it(teacher, student):
    browser, page = signed_in(teacher), url("tokens")
    made = browser.post(page, {"name": "<b>Export</b>", "days": 7}, follow=True)
    [secret] = re.findall(r'value="(cies_[\w-]{43})"', made.text)
    assert "<b>Export" not in made.text
    assert secret not in browser.get(page).text + str(Token.objects.values().get())
    [(shown_at, _)] = made.redirect_chain
    assert secret not in shown_at + signed_in(student).get(shown_at).text
    Token.objects.update(created_at=timezone.now() - timedelta(minutes=11))
    assert secret not in browser.get(shown_at).text
    assert ask(secret).json()["person"]["login"] == "okafor"
    assert "Never used" not in browser.get(page).text

    revocation = {"revoke": Token.objects.get().pk}
    signed_in(student).post(page, revocation)
    assert ask(secret).status_code == 200
    browser.post(page, revocation)
    assert (ask(secret).status_code, ask(secret)["WWW-Authenticate"]) == (401, "Bearer")
    logged = AuditEntry.objects.filter(action__endswith="_token").order_by("pk")
    assert [each.action for each in logged] == ["made_token", "revoked_token"]


def test_a_token_ends_with_its_time_or_its_owner(teacher, student):
    secrets = [make_token(each, "A script", 1) for each in (teacher, student)]
    Token.objects.filter(owner=teacher).update(expires_at=timezone.now())
    student.is_active = False
    student.save()
    assert [ask(each).status_code for each in (*secrets, "cies_é", "")] == [401] * 4


def test_a_new_password_ends_a_token_for_good(teacher):
    secret = make_token(teacher, "A script", 1)
    teacher.set_unusable_password()
    teacher.save()
    assert ask(secret).status_code == 401
    assert "Expired" in signed_in(teacher).get(url("tokens")).text


def test_a_directorys_account_gets_a_token_and_a_platforms_does_not(teacher, student):
    for user, source in ((teacher, OutsideAccount.DIRECTORY), (student, "https://lms.example.edu")):
        OutsideAccount.objects.create(user=user, source=source, subject="1")
        signed_in(user).post(url("tokens"), {"name": "A script", "days": 1})
    assert Token.objects.get().owner == teacher


def test_a_token_opens_no_page_and_so_makes_no_token(teacher):
    assert with_token(teacher).get(url("tokens")).url.startswith("/accounts/sign-in/")
    client = Client(headers={"Authorization": f"Bearer {make_token(teacher, 'A script', 1)}"})
    client.post(url("tokens"), {"name": "Another", "days": 1})
    assert Token.objects.count() == 2


def test_tokens_are_limited_in_number_and_life(teacher):
    browser = signed_in(teacher)
    for days in (0, 366, *[1] * (MAX_TOKENS + 1)):
        answer = browser.post(url("tokens"), {"name": "A script", "days": days})
    assert (Token.objects.count(), "Revoke one first" in answer.text) == (MAX_TOKENS, True)


def test_a_session_needs_the_csrf_header(teacher):
    browser, course = signed_in(teacher, enforce_csrf_checks=True), {"name": "Optics"}
    assert browser.post(address("courses"), course, "application/json").status_code == 403
    browser.get(url("tokens"))
    headers = {"X-CSRFToken": next(c.value for n, c in browser.cookies.items() if "csrf" in n)}
    made = browser.post(address("courses"), course, "application/json", headers=headers)
    assert made.status_code == 201


def test_a_token_plays_video_and_reads_captions(teacher, assessed):
    client = with_token(teacher, Accept="video/mp4", Range="bytes=2-5")
    part = client.get(address("video", assessed))
    assert (part.status_code, part.getvalue()) == (206, PLAYBACK[2:6])
    assert AuditEntry.objects.filter(action="fetched_video", actor=teacher).count() == 1
    assert "&lt;b&gt;swing." in client.get(address("captions", assessed)).text


@pytest.mark.parametrize("name", ["new_upload", "new_practice_upload"])
def test_a_token_uploads_over_tus(student, assignment, unscreened, name):
    client = with_token(student, **{"Tus-Resumable": "1.0.0"})
    begun = {"Upload-Length": "6", "Upload-Metadata": f"filename {b64encode(b'a.mp4').decode()}"}
    upload = client.post(address(name, assignment), headers=begun)["Location"]
    client.patch(upload, b"abc", PIECE_TYPE, headers={"Upload-Offset": "0"})
    assert client.head(upload)["Upload-Offset"] == "3"
    last = client.patch(upload, b"def", PIECE_TYPE, headers={"Upload-Offset": "3"})
    receipt = client.get(last["CIES-Receipt"]).json()
    assert (receipt["file_name"], receipt["practice"]) == ("a.mp4", "practice" in name)
    assert Submission.objects.get().original.read() == b"abcdef"


def test_calls_are_limited_for_each_person_and_video_is_free(teacher, student, assessed, settings):
    settings.CIES = {**settings.CIES, "RATE_LIMITS": {"api": (2, 60)}}
    answers = [with_token(teacher).get(address("me")) for _ in range(3)]
    assert [each.status_code for each in answers] == [200, 200, 429]
    assert 1 <= int(answers[-1]["Retry-After"]) <= 60
    assert with_token(teacher).get(address("video", assessed)).status_code == 200
    assert with_token(student).get(address("me")).status_code == 200
