import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection, transaction
from django.utils import timezone, translation

from cies_app.adapter import Role
from cies_app.models import Assignment, Notice, Submission
from cies_app.services import appeals
from cies_app.services.enrolment.courses import roster
from cies_app.services.mail import notices, outbox
from cies_app.signals import housekeeping
from grading.assessment import Problem
from grading.features.problems import message_for
from tests.cies_app.classroom import assess, decide, person, signed_in, url, waiting
from tests.cies_app.services.students.mail_server import MailServer
from tests.cies_app.services.students.talks import practice_run
from tests.cies_app.tus_client import Tus

SITE = "https://school.test/lms"
SILENT = [{"code": "silent", "start": 0, "end": 20, "message": "Unmute the microphone."}]


@pytest.fixture(autouse=True)
def server(settings, unit, teacher, student):
    for user in (teacher, student):
        user.email = f"{user.username}@school.test"
        user.save()
    with MailServer() as server:
        server.take_mail_of(settings, SITE)
        yield server


@pytest.fixture
def sent(server):
    """What one round of chores sends."""
    return lambda: server.sent_by(lambda: housekeeping.send(None))


@pytest.fixture
def received(assignment, student):
    submission = waiting(assignment, student)
    notices.handed_in(submission)
    return submission


def subjects(letters):
    return [letter["Subject"] for letter in letters]


def make_due():
    Notice.objects.update(not_before=timezone.now())


def test_each_step_is_told_once_with_a_link_and_no_grade_or_name(
    teacher, student, assignment, unscreened, server, sent
):
    Tus(student, assignment).hand_in(b"a recording", filename="Wei Zhang.mp4")
    submission = Submission.objects.get()
    assert not server.letters
    assert subjects(sent()) == ["Your recording is handed in"]
    assess(assess(submission))
    assert subjects(sent()) == ["There is a problem with your recording"]
    decide(teacher, submission, comment="Secret words.")
    assert not sent()
    decide(teacher, submission, comment="Secret words.", and_release=True)
    assert subjects(sent()) == ["Your feedback is ready"]
    appeal = appeals.appeal(student, submission, "Secret words.")
    assert [letter["To"] for letter in sent()] == [teacher.email]
    decide(teacher, submission, "qualified", reason="Secret words.", and_release=True)
    appeals.answer(teacher, submission, appeal.pk, "Secret words.")
    assert subjects(sent()) == ["Your feedback has changed", "Your appeal has an answer"]
    assert not sent()
    assert submission.sha256 in server.letters[0].get_content()
    for letter in server.letters:
        text = letter.get_content()
        assert letter.get_content_type() == "text/plain"
        assert f"{SITE}/submissions/{submission.pk}/" in text
        assert not any(secret in text for secret in ("ualified", "Secret", "Wei", "Zhang"))


def test_typed_text_stays_text_and_out_of_the_headers(received, sent):
    Assignment.objects.update(title="=1+1 <b>摆\r\nBcc: thief@school.test\r\n.\r\nQUIT")
    (letter,) = sent()
    assert "Assignment: =1+1 <b>摆 Bcc: thief@school.test . QUIT" in letter.get_content()
    assert "thief" not in str(letter.items())


def test_a_letter_is_in_the_language_of_the_last_page(student, assignment, sent):
    for language in ("zh-hans", "en"):
        signed_in(student).get(url("home"), headers={"Accept-Language": language})
        notices.handed_in(waiting(assignment, student))
        with translation.override("de"):
            (letter,) = sent()
        assert letter["Content-Language"] == language
        assert ("年" in letter.get_content()) == (language == "zh-hans")


def test_the_quick_check_is_told_at_once_and_not_again_by_the_analysis(assignment, student, sent):
    submission = waiting(assignment, student)
    Submission.objects.update(early_problems=SILENT, looks_unusable=True)
    notices.recording_checked(submission)
    assert subjects(sent()) == ["Your recording cannot be used as it is"]
    assess(submission, usable=False, verdict="cannot_assess")
    assert not sent()


def test_a_problem_that_the_analysis_has_cleared_is_not_told(assignment, student, sent):
    submission = waiting(assignment, student)
    Submission.objects.update(early_problems=SILENT, looks_unusable=True)
    notices.recording_checked(submission)
    assess(submission, problems=())
    assert not sent()


@pytest.mark.parametrize(("code", "letters"), [("dark", 1), ("unmeasured", 0)])
def test_only_a_fault_of_the_recording_is_told_as_one(assignment, student, sent, code, letters):
    assess(waiting(assignment, student), problems=(Problem(code, 0, 9, message_for(code)),))
    assert len(sent()) == letters


def test_nothing_is_written_for_samples_practice_or_no_address(course, assignment, student):
    roster().enrol(course, unreachable := person("ada"), Role.STUDENT)
    run, sample = practice_run(assignment, student), waiting(assignment, student)
    sample.synthetic = True
    sample.save()
    for submission in (run, sample, waiting(assignment, unreachable)):
        notices.handed_in(submission)
        assess(submission)
    assert not Notice.objects.exists()


@pytest.mark.parametrize("missing", ["address", "server"])
def test_nothing_is_written_where_mail_is_not_set_up(assignment, student, settings, missing):
    if missing == "address":
        settings.CIES = {**settings.CIES, "SITE_URL": None}
    else:
        settings.EMAIL_BACKEND = outbox.NO_MAIL_BACKEND
    assess(waiting(assignment, student))
    assert not Notice.objects.exists()


def test_nothing_goes_to_someone_who_has_left(course, student, received, sent):
    roster().withdraw(course, student)
    assert not sent()


def test_a_release_that_is_undone_sends_nothing(teacher, assignment, student, sent):
    submission = assess(waiting(assignment, student), problems=())
    with transaction.atomic():
        decide(teacher, submission, and_release=True)
        transaction.set_rollback(True)
    assert not sent()


def test_a_fault_in_the_hosts_adapter_costs_no_release(teacher, assessed, monkeypatch):
    monkeypatch.setattr("cies_app.adapter.Adapter.email_of", lambda *_: 1 / 0)
    decide(teacher, assessed, and_release=True)
    assert Submission.objects.get().state == "released"


def test_a_busy_server_is_tried_again_later(received, server, sent):
    server.answer_to_recipient = "451 later"
    assert not sent()
    server.answer_to_recipient = "250 ok"
    assert not sent()
    make_due()
    assert len(sent()) == 1


def test_an_address_that_is_refused_for_good_is_not_tried_again(received, server, sent):
    server.answer_to_recipient = "550 no such mailbox"
    sent()
    assert list(Notice.objects.values_list("state", "attempts")) == [("failed", 1)]


def test_a_malformed_address_holds_up_nobody_else(course, assignment, student, sent):
    odd = person("ada", email="ada@school.test\nBcc: thief@school.test")
    roster().enrol(course, odd, Role.STUDENT)
    for user in (odd, student):
        notices.handed_in(waiting(assignment, user))
    assert [letter["To"] for letter in sent()] == [student.email]


def test_a_server_that_is_never_there_is_given_up(received, settings, sent):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.EMAIL_PORT = deaf.getsockname()[1]
        for _ in range(12):
            make_due()
            sent()
    assert list(Notice.objects.values_list("state", "attempts")) == [("failed", 7)]


def test_old_news_is_dropped(received, sent):
    Notice.objects.update(created_at=timezone.now() - timedelta(days=4))
    assert not sent()


def test_a_rude_goodbye_sends_no_second_copy(received, server, sent):
    server.goodbye = "500 what"
    assert len(sent()) == 1
    make_due()
    assert not sent()


@pytest.mark.django_db(transaction=True)
def test_several_workers_send_each_notice_once(assignment, student, server):
    for _ in range(20):
        notices.handed_in(waiting(assignment, student, playback=None))
    together = Barrier(4)

    def work(_):
        together.wait()
        while Notice.objects.filter(attempts=0).exists():
            outbox.send_due()
        connection.close()

    with ThreadPoolExecutor(4) as workers:
        list(workers.map(work, range(4)))
    assert len(server.letters) == len({letter["Message-ID"] for letter in server.letters}) == 20
