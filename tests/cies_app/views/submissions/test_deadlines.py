"""Due dates, cut-offs, attempts and extensions, as students and teachers meet them."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import Assignment, Extension, Submission
from cies_app.services.assignments.deadlines import extend, terms_for
from cies_app.services.enrolment.courses import roster
from cies_app.services.queues.queue import queue_of
from cies_app.services.students.attempts import attempts_at
from tests.cies_app.classroom import assess, fail, person, signed_in, url, waiting
from tests.cies_app.tus_client import Tus

HOUR = timedelta(hours=1)


def in_zone(user, zone):
    client = signed_in(user)
    client.cookies["cies_zone"] = zone
    return client


def edit(client, assignment, **typed):
    form = {"title": "Pendulums", "words_per_minute_low": 80} | typed
    return client.post(url("edit_assignment", assignment), form)


def set_terms(assignment, **terms):
    vars(assignment).update(terms)
    assignment.save()


def test_each_reads_the_due_date_on_their_own_clock(teacher, student, assignment):
    edit(in_zone(teacher, "Europe/Paris"), assignment, due_at="2030-07-01T17:00")
    due = Assignment.objects.get().due_at
    assert due == datetime(2030, 7, 1, 15, 0, 59, 999_999, UTC)
    for zone, time, named in (
        ("Asia/Calcutta", "20:30 IST", "Asia/Calcutta"),
        ("Asia/Dubai", "19:00 UTC+04", "Asia/Dubai"),
        ("../../etc/passwd", "15:00 UTC", "UTC"),
    ):
        page = in_zone(student, zone).get(url("assignment", assignment)).text
        assert f"July 1, 2030, {time}" in page
        assert f"Times are in the zone {named}." in page


def test_a_time_is_read_in_the_zone_that_the_form_named(teacher, assignment):
    edit(in_zone(teacher, "Asia/Tokyo"), assignment, due_at="2030-07-01T17:00", zone="UTC")
    assert Assignment.objects.get().due_at.hour == 17


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"due_at": "2030-03-31T02:30"}, "In Europe/Paris the clocks skip 02:30"),
        ({"due_at": "2030-10-27T02:30"}, "In Europe/Paris, 02:30 comes twice"),
        ({"due_at": "0001-01-01T00:00"}, "Enter a date and a time"),
        ({"due_at": "Friday"}, "Enter a date and a time"),
        ({"due_at": "2030-07-02T10:00", "closes_at": "2030-07-01T10:00"}, "before the due date"),
    ],
)
def test_a_time_that_cannot_be_meant_is_explained(teacher, assignment, typed, message):
    assert message in edit(in_zone(teacher, "Europe/Paris"), assignment, **typed).text
    assert Assignment.objects.get().due_at is None


def test_a_colleagues_time_survives_an_edit_from_a_zone_where_it_comes_twice(teacher, assignment):
    set_terms(assignment, due_at=(due := datetime(2030, 10, 27, 1, 30, 59, tzinfo=UTC)))
    saved = edit(in_zone(teacher, "Europe/Paris"), assignment, due_at="2030-10-27T02:30")
    assert (saved.status_code, Assignment.objects.get().due_at) == (302, due)


def test_a_late_retry_leaves_the_on_time_one_standing_until_an_extension(
    teacher, student, course, assessed
):
    assignment, client = assessed.assignment, signed_in(teacher)
    set_terms(assignment, due_at=timezone.now())
    late = assess(waiting(assignment, student))
    assert queue_of(teacher, assignment).rows == [assessed]
    assert "does not replace the one" in signed_in(student).get(url("submission", late)).text
    assert ">Late<" in client.get(url("assignment", assignment), {"every_attempt": "1"}).text

    client.post(
        url("extensions", assignment), {"student": student.pk, "due_at": "2099-01-01T09:00"}
    )
    assert "Given by Ngozi Okafor" in client.get(url("extensions", assignment)).text
    assert [(row, row.late) for row in queue_of(teacher, assignment).rows] == [(late, False)]
    client.post(url("extensions", assignment), {"withdraw": Extension.objects.get().pk})
    assert [a.submission for a in attempts_at(student, assignment) if a.counts] == [assessed]


def test_only_the_attempt_that_counts_promises_a_grade(student, assessed):
    newer = assess(waiting(assessed.assignment, student))
    pages = (signed_in(student).get(url("submission", each)).text for each in (assessed, newer))
    assert ["Your grade and feedback appear here" in page for page in pages] == [False, True]


@pytest.mark.parametrize("seed", range(3))
def test_student_and_teacher_agree_on_the_one_attempt_that_counts(
    teacher, course, assignment, seed
):
    chance, due = random.Random(seed), timezone.now()
    set_terms(assignment, due_at=due)
    usable = [("waiting", ""), ("assessed", "unqualified"), ("decided", "qualified")]
    unusable = [("refused", ""), ("failed", ""), ("assessed", "cannot_assess")]
    expected = {}
    for number in range(15):
        roster().enrol(course, student := person(f"s{number}"), Role.STUDENT)
        own_due = due + chance.choice([0, 0, 2]) * HOUR
        if own_due > due:
            extend(teacher, student, assignment, own_due)
        hours = sorted(chance.sample(range(-4, 5), chance.randint(1, 4)))
        made = []
        for attempt, hour in enumerate(hours, 1):
            state, verdict = chance.choice(usable + unusable)
            row = {"state": state, "verdict": verdict, "handed_in_at": due + hour * HOUR}
            row["looks_unusable"] = verdict == "cannot_assess"
            made.append(
                Submission.objects.create(
                    assignment=assignment, student=student, attempt=attempt, size=1, **row
                )
            )
        for preferred in (
            [each for each in made if each.state != "refused"],
            [each for each in made if not each.looks_unusable],
            [each for each in made if each.handed_in_at <= own_due],
            [each for each in made if (each.state, each.verdict) in usable],
        ):
            made = [each for each in made if each in preferred] or made
        expected[made[-1]] = made[-1].handed_in_at > own_due
        assert [a.submission for a in attempts_at(student, assignment) if a.counts] == made[-1:]
        assert terms_for(student, assignment).due_at == own_due
    queue = queue_of(teacher, assignment)
    assert {row: row.late for row in queue.rows} == expected
    assert (queue.counts.total, queue.counts.by("late")[True]) == (15, sum(expected.values()))


@pytest.mark.parametrize("verdict", ["qualified", "unqualified", "cannot_assess"])
def test_the_count_of_attempts_gives_no_verdict_away(student, assignment, verdict):
    assess(waiting(assignment, student), verdict=verdict)
    assert [attempt.uses_an_attempt for attempt in attempts_at(student, assignment)] == [True]


def test_only_a_usable_recording_uses_up_an_attempt(teacher, student, assignment, unscreened):
    set_terms(assignment, max_attempts=1)
    tus = Tus(student, assignment)
    waiting(assignment, student).move_to("refused")
    fail(waiting(assignment, student))
    assess(waiting(assignment, student), verdict="cannot_assess", usable=False)
    waiting(assignment, student).move_to("analysing", looks_unusable=True)

    tus.create(6)
    begun_earlier = tus.url
    assert tus.hand_in(b"first").status_code == 204
    assert tus.hand_in(b"second").status_code == 403
    tus.url = begun_earlier
    assert "used all your attempts" in tus.patch(0, b"second").json()["error"]
    page = tus.client.post(
        url("assignment", assignment), {"recording": SimpleUploadedFile("a", b"2")}
    )
    assert "Nothing was handed in. You have used all your attempts." in page.text
    assert 'type="file"' not in page.text

    extend(teacher, student, assignment, extra_attempts=1)
    assert tus.patch(0, b"second").status_code == 204


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({}, "Give a later due date"),
        ({"due_at": "2020-01-01T09:00"}, "Choose a time after"),
        ({"extra_attempts": 1}, "no limit on attempts"),
    ],
)
def test_an_extension_that_adds_nothing_is_explained(teacher, student, assignment, typed, message):
    set_terms(assignment, due_at=timezone.now())
    page = signed_in(teacher).post(url("extensions", assignment), {"student": student.pk} | typed)
    assert message in page.text
    assert not Extension.objects.exists()


@pytest.mark.parametrize("way", ["resumable", "form"])
def test_a_teacher_hands_in_after_the_cut_off_and_is_named(
    teacher, student, assignment, unscreened, way
):
    set_terms(assignment, due_at=timezone.now(), closes_at=timezone.now(), max_attempts=1)
    tus = Tus(teacher, assignment)
    for nobody in (person("outsider").pk, teacher.pk, "x"):
        assert tus.create(5, student=nobody).status_code == 404
    if way == "resumable":
        tus.hand_in(b"video", student=student.pk)
    else:
        form = {"student": student.pk, "recording": SimpleUploadedFile("talk.mp4", b"video")}
        tus.client.post(url("hand_in_for", assignment), form)
    (attempt,) = attempts_at(student, assignment)
    assert (attempt.submission.sent_by, attempt.late, attempt.uses_an_attempt) == (
        teacher,
        False,
        False,
    )
    receipt = signed_in(student).get(url("submission", attempt.submission)).text
    assert "Uploaded by</dt><dd>Ngozi Okafor" in receipt
    assert "Uploaded by a teacher" in tus.client.get(url("assignment", assignment)).text
