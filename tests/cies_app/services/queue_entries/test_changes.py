"""A teacher withdraws, moves or chooses a hand-in, or asks for a new recording, over REST."""

import io
import zipfile

import pytest
from django.core.files import File
from django.utils import timezone

from cies_app.models import Appeal, AuditEntry, Submission
from cies_app.services import appeals
from cies_app.services.assignments.deadlines import terms_for
from cies_app.services.hand_in import hand_in
from cies_app.services.mail import notices
from cies_app.services.marking.comments import add_comment
from cies_app.services.marking.stale_check import Seen
from cies_app.services.people.course_settings import set_archived
from cies_app.services.queues import batches
from cies_app.services.queues.queue import next_to_review
from cies_app.services.queues.selection import Selection
from cies_app.services.recordings import removal
from cies_app.signals import grade_changed, grade_released, housekeeping
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import assess, decide, person, signed_in, url
from tests.cies_app.services.queue_entries.grades import (
    SILENT,
    attempt,
    counting,
    gradebook,
    past_due,
    release,
)
from tests.cies_app.services.students.mail_server import MailServer


@pytest.fixture
def twice(teacher):
    """Sends each request twice, as a double click does."""
    caller = Caller(teacher)

    def twice(method, name, submission, status=204, **body):
        return [caller.send(method, name, submission, status=status, **body) for _ in range(2)][-1]

    return twice


@pytest.fixture
def told():
    """What a host hears: each student's key with their grade."""
    heard = []

    def listen(student_id, submission, **_):
        heard.append((student_id, submission and submission.decision.label))

    grade_changed.connect(listen)
    yield heard
    grade_changed.disconnect(listen)


@pytest.fixture
def sent(settings, student, ada):
    for user in (student, ada):
        user.email = f"{user.username}@school.test"
        user.save()
    with MailServer() as server:
        server.take_mail_of(settings, "https://school.test")
        yield lambda: [
            (letter["To"], letter["Subject"])
            for letter in server.sent_by(lambda: housekeeping.send(None))
        ]


def reach_of(student, submission):
    """Everything of the hand-in that opens to them."""
    client, key = signed_in(student), str(submission.pk)
    own = ("submission", "video", "poster", "captions", "status", "print_feedback", "appeal")
    lists = (url("course", submission.assignment.course), url("assignment", submission.assignment))
    archive = zipfile.ZipFile(io.BytesIO(client.post(url("my_data")).getvalue()))
    return [
        *(name for name in own if client.get(url(name, submission)).status_code != 404),
        *(address for address in lists if key in client.get(address).text),
        *(name for name in archive.namelist() if key in name),
    ]


def events(teacher, submission):
    steps = Caller(teacher).rows("history", submission)[::-1]
    return [step["event"]["kind"] for step in steps if step["kind"] == "event"]


def logged(*actions):
    entries = AuditEntry.objects.filter(action__in=actions).order_by("pk")
    return list(entries.values_list("action", "student__username"))


def test_a_withdrawn_hand_in_is_out_of_its_students_reach_until_it_is_put_back(
    teacher, student, assignment, twice, told, sent
):
    release(teacher, attempt(assignment, student), "A+")
    sent()
    wrong = release(teacher, attempt(assignment, student), "F")
    reached = reach_of(student, wrong)
    assert {"video", "print_feedback"} < set(reached)
    twice("put", "withdrawal", wrong)
    assert (reach_of(student, wrong), sent()) == ([], [])
    assert gradebook(teacher, assignment)["wei"] == "A+"
    assert terms_for(student, assignment).attempts_used == 1
    twice("delete", "withdrawal", wrong)
    assert reach_of(student, wrong) == reached
    assert gradebook(teacher, assignment)["wei"] == "F"
    assert [grade for _, grade in told] == ["A+", "F", "A+", "F"]
    assert events(teacher, wrong) == ["released", "withdrawn", "restored"]
    actions = ("withdrew_hand_in", "restored_hand_in")
    assert logged(*actions) == [(action, "wei") for action in actions]


def test_withdrawn_work_is_missing_and_cannot_be_graded_but_can_be_found(
    teacher, student, assignment, twice
):
    wrong, caller = attempt(assignment, student), Caller(teacher)
    seen = caller.get("desk", wrong)["seen"]
    twice("put", "withdrawal", wrong)
    caller.post("decisions", wrong, status=409, seen=seen, level=0, release=True)
    twice("put", "chosen", wrong, status=400)
    assert (next_to_review(teacher, assignment), caller.rows("queue", assignment)) == (None, [])
    assert [row["refused"] for row in caller.rows("missing", assignment)] == [False]
    (row,) = caller.rows("queue", assignment, state="withdrawn")
    assert (row["state"], row["counts"]) == ("withdrawn", False)


def test_the_file_of_a_withdrawn_hand_in_can_be_handed_in_anew(student, assignment, twice, clip):
    def send():
        with clip.open("rb") as content:
            return hand_in(student, assignment, File(content))

    twice("put", "withdrawal", send())
    assert (send().attempt, counting().attempt) == (2, 2)


def test_a_moved_hand_in_takes_nothing_of_the_first_student_along(
    teacher, student, ada, assignment, twice, told, sent
):
    release(teacher, attempt(assignment, ada), "C")
    sent()
    wrong = attempt(assignment, student)
    notices.handed_in(wrong)
    add_comment(teacher, wrong, 3, "Look up.")
    appeals.appeal(student, release(teacher, wrong, "B"), "This is not me.")
    told.clear()
    for outsider in (teacher, person("stranger")):
        twice("post", "move", wrong, status=404, student=str(outsider.pk))
    twice("post", "move", wrong, student=str(ada.pk))
    assert reach_of(student, wrong) == []
    assert sent() == [("ada@school.test", "Your recording is handed in")]
    assert gradebook(teacher, assignment) == {"ada": "C", "wei": ""}
    assert told == [(student.pk, None)]
    assert (Caller(ada).rows("comments", wrong), Appeal.objects.exists()) == ([], False)
    moved = Submission.objects.get(queue_entry__counts=True)
    assert (moved, moved.student, moved.attempt, moved.state) == (wrong, ada, 2, "decided")
    release(teacher, moved, "B")
    assert gradebook(teacher, assignment) == {"ada": "B", "wei": ""}
    assert events(teacher, wrong) == ["released", "moved", "released"]
    assert logged("moved_hand_in_from", "moved_hand_in_to") == [
        ("moved_hand_in_from", "wei"),
        ("moved_hand_in_to", "ada"),
    ]


def test_a_chosen_attempt_counts_whatever_follows(teacher, student, assignment, twice, told):
    first = release(teacher, attempt(assignment, student), "A+")
    second = release(teacher, attempt(assignment, student), "C")
    twice("put", "chosen", second)
    twice("put", "chosen", first)
    third = attempt(assignment, student)
    assert (counting(), gradebook(teacher, assignment)) == (first, {"wei": "A+"})
    assert "chose attempt 1" in signed_in(student).get(url("assignment", assignment)).text
    twice("delete", "chosen", first)
    assert (counting(), gradebook(teacher, assignment)) == (third, {"wei": "C"})
    assert [grade for _, grade in told] == ["A+", "C", "A+", "C"]
    assert events(teacher, first) == events(teacher, second) == ["released", "chosen", "unchosen"]


def test_a_request_lets_one_usable_recording_past_every_limit_and_it_counts(
    teacher, student, course, assignment, twice, sent
):
    past_due(assignment, max_attempts=1, closes_at=timezone.now())
    attempt(assignment, student)
    asked = attempt(assignment, student)

    def task():
        found = Caller(student).get("task", assignment)
        return found["terms"]["request"], bool(found["obstacle"])

    sent()
    twice("put", "recording_request", asked, status=400, message=" ")
    twice("put", "recording_request", asked, message="Wrong topic.")
    assert sent() == [("wei@school.test", "Your teacher asks for a new recording")]
    assert (task(), next_to_review(teacher, assignment)) == (("Wrong topic.", False), None)
    assert Caller(student).rows("coursework", course)[0]["status"] == "record_again"
    twice("delete", "recording_request", asked)
    assert (task(), next_to_review(teacher, assignment)) == (("", True), asked.pk)
    twice("put", "recording_request", asked, message="Wrong topic.")
    attempt(assignment, student, late=True, **SILENT)
    assert task() == ("Wrong topic.", False)
    replacement = attempt(assignment, student, late=True)
    assert (task(), counting()) == (("", True), replacement)
    twice("put", "recording_request", asked, status=400, message="Once more.")


def test_deleting_work_takes_no_grade_back_from_a_host(teacher, student, ada, assignment, told):
    for each in (student, student, ada, ada):
        release(teacher, attempt(assignment, each), "B")
    told.clear()
    student.delete()
    Submission.objects.all().delete()
    assert told == []


def test_deleting_attempts_one_by_one_gives_a_host_no_older_grade(
    teacher, student, assignment, told
):
    release(teacher, attempt(assignment, student), "F")
    newest = release(teacher, attempt(assignment, student), "A+")
    removal.delete([newest])
    assert [grade for _, grade in told] == ["F", "A+"]


def test_a_host_that_hears_only_of_releases_follows_the_grade(
    teacher, student, ada, assignment, twice, sent
):
    heard = []

    def listen(submission, decision, **_):
        heard.append((submission.student, decision.level_name))

    first = release(teacher, attempt(assignment, student), "A+")
    second = release(teacher, attempt(assignment, student), "F")
    sent()
    grade_released.connect(listen)
    for name, submission in (("withdrawal", second), ("chosen", first)):
        twice("put", name, submission)
        twice("delete", name, submission)
    twice("post", "move", second, student=str(ada.pk))
    grade_released.disconnect(listen)
    assert heard == [(student, grade) for grade in ("A+", "F", "A+", "F", "A+")]
    assert sent() == [("ada@school.test", "Your recording is handed in")]


def test_the_grade_for_a_late_recording_that_was_asked_for_replaces_an_earlier_one(
    teacher, student, assignment, twice
):
    past_due(assignment)
    release(teacher, attempt(assignment, student), "F")
    twice("put", "recording_request", attempt(assignment, student), message="Wrong topic.")
    release(teacher, attempt(assignment, student, late=True), "B")
    assert gradebook(teacher, assignment) == {"wei": "B"}


def test_no_letter_tells_of_a_cancelled_request_or_calls_its_recording_unusable(
    student, assignment, twice, sent
):
    asked = attempt(assignment, student)
    sent()
    twice("put", "recording_request", asked, message="Wrong topic.")
    twice("delete", "recording_request", asked)
    assert sent() == []
    twice("put", "recording_request", asked, message="Wrong topic.")
    assess(asked)
    assert sent() == [("wei@school.test", "Your teacher asks for a new recording")]


def test_an_archived_course_asks_for_no_recording(teacher, student, course, assignment, twice):
    asked = attempt(assignment, student)
    twice("put", "recording_request", asked, message="Wrong topic.")
    set_archived(teacher, course, True)
    twice("put", "recording_request", asked, status=400, message="Once more.")
    assert Caller(student).rows("coursework", course)[0]["status"] != "record_again"
    assert "You can hand it in" not in signed_in(student).get(url("assignment", assignment)).text


@pytest.mark.parametrize("decided", [False, True])
def test_work_that_is_set_aside_is_not_graded_in_bulk(
    teacher, student, ada, assignment, twice, decided
):
    asked, withdrawn = rows = [attempt(assignment, each) for each in (student, ada)]
    for row in rows if decided else ():
        decide(teacher, row, "", level=0)
    twice("put", "recording_request", asked, message="Wrong topic.")
    twice("put", "withdrawal", withdrawn)
    summarise = batches.to_release if decided else batches.to_confirm
    act = batches.release if decided else batches.confirm
    seen = {row.pk: Seen.of(row) for row in rows}
    expected = [(asked, "A new recording has been asked for."), (withdrawn, "It is withdrawn.")]
    assert summarise(teacher, assignment, Selection(), seen).left_out == expected
    assert act(teacher, assignment, seen).skipped == expected
