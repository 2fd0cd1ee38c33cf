"""Each test changes a secret, and finds that no answer changes with it."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cies_app.api.schema import FILE
from cies_app.models import Assessment, Assignment, Submission
from cies_app.services import appeals
from cies_app.services.marking import comments
from tests.cies_app.api.caller import Caller, address
from tests.cies_app.classroom import DARK, assess, decide, engine, waiting

OTHER_RESULT = {
    "verdict": "qualified",
    "probability": 0.91,
    "doubt": 0.8,
    "look_closely": ("doubtful",),
    "reasons": (),
    "checks": (),
    "moments": (),
    "measures": engine.Measures(words_per_minute=140),
    "oral": engine.OralScores(),
    "timeline": engine.Timeline(speech=(1.0, 0.0, None, 0.5) * 5),
}


def all_that_is_read(caller, submission):
    """By address, the answer to each GET in the schema that names no other row."""
    assignment = submission.assignment
    keys = {"course_id": assignment.course.pk, "assignment_id": assignment.pk, "kind": "csv"}
    keys |= {"unit_slug": assignment.course.unit.slug, "second": 0, "comment_key": submission.pk}
    root, answers = address("me").removesuffix("/me/"), {}
    for route, operations in json.loads(FILE.read_text())["paths"].items():
        if "get" in operations and not route.startswith("/teaching"):
            answer = caller.client.get(root + route.format(**keys, submission_id=submission.pk))
            if answer.status_code != 404:
                answers[route] = answer.getvalue().decode(errors="replace")
    return answers


def change(assignment, **fields):
    Assignment.objects.filter(pk=assignment.pk).update(**fields)


def test_a_student_learns_nothing_before_release_and_never_the_probability(
    teacher, marker, learner, assessed
):
    before = all_that_is_read(learner, assessed)
    assert DARK in before["/submissions/{submission_id}/"]
    assess(assessed, **OTHER_RESULT)
    comments.add_comment(teacher, assessed, 1, "Too quiet.")
    decide(teacher, assessed, "unqualified", reason="Off the topic.")
    assert all_that_is_read(learner, assessed) == before
    learner.post("appeals", assessed, status=404)

    assess(assessed)
    marker.post("release", assessed, seen=marker.get("desk", assessed)["seen"], status=200)
    told = "".join(all_that_is_read(learner, assessed).values())
    assert ("Off the topic." in told, "Too quiet." in told) == (True, True)
    assert not any(word in told for word in ("probability", "verdict", "doubt", "0.91", "0.137"))


def test_nothing_differs_with_a_blind_verdict(marker, assessed):
    Submission.objects.update(blind=True)
    assignment = assessed.assignment

    def answers():
        summary = marker.post("bulk_summary", assignment, action="confirm", status=200)
        read = all_that_is_read(marker, assessed)
        desk = json.loads(read.pop("/submissions/{submission_id}/desk/"))
        assert desk["seen"].pop("assessment") == Assessment.objects.latest("pk").pk
        return read, desk, summary, marker.post("preview", assignment, status=200)

    before = answers()
    assess(assessed, **OTHER_RESULT)
    assert answers() == before
    seen = marker.get("desk", assessed)["seen"]
    decided = marker.post("decisions", assessed, seen=seen, grade="unqualified")
    assert decided["decision"]["how"] == "blind"
    assert marker.get("desk", assessed)["assessment"]["verdict"] == "qualified"


def test_hidden_names_are_only_on_the_roster_and_beside_released_grades(
    teacher, marker, student, assessed
):
    change(assessed.assignment, anonymous=True)
    Submission.objects.update(file_name="Zhang.mp4")
    decide(teacher, assessed, and_release=True)
    appeals.appeal(student, assessed, "I had a cold.")

    def naming():
        return {at for at, text in all_that_is_read(marker, assessed).items() if "Zhang" in text}

    parts = ("students/", "people/", "gradebook.{kind}")
    parts += ("grades/", "grades.{kind}", "grades/canvas.csv")
    of_the_class = {f"/courses/{{course_id}}/{part}" for part in parts}
    assert naming() == of_the_class | {"/assignments/{assignment_id}/gradebook.{kind}"}
    assess(waiting(assessed.assignment, student))
    assert naming() == of_the_class
    assert marker.rows("queue", assessed.assignment, search="zhang") == []
    chosen = {"action": "release", "submissions": [assessed.pk], "status": 200}
    [left_out] = marker.post("bulk_summary", assessed.assignment, **chosen)["left_out"]
    assert left_out["student"].startswith("Student ")


def test_a_marker_sees_the_other_mark_only_after_giving_their_own(marker, colleague, assessed):
    change(assessed.assignment, double_marking=True)
    other, seen = Caller(colleague), marker.get("desk", assessed)["seen"]
    other.post("comments", assessed, seconds=1, text="Sealed remark.")
    other.post("marks", assessed, seen=seen, grade="qualified", reason="Sealed reason.")
    assert "Sealed" not in "".join(all_that_is_read(marker, assessed).values())
    marker.post("decisions", assessed, seen=seen, grade="unqualified", status=409)

    marked = marker.post("marks", assessed, seen=seen, grade="unqualified")
    assert [each["reason"] for each in marked["marks"]] == ["Sealed reason.", ""]
    moderated = marker.post("decisions", assessed, seen=marked["seen"], grade="unqualified")
    assert moderated["decision"]["settled"] == "moderated"


def test_a_practice_run_is_its_students_alone(marker, learner, assignment, unscreened):
    key = learner.upload("practice_runs", assignment, recording=SimpleUploadedFile("a", b"a"))["id"]
    run = assess(Submission.objects.get())
    read = all_that_is_read(marker, run)
    assert not any("submission_id" in route or key in text for route, text in read.items())
    assert learner.get("advice", run)["evidence"]["measures"]["words_per_minute"] == 61
    told = "".join(all_that_is_read(learner, run).values())
    assert not any(word in told for word in ("probability", "verdict", "qualified"))
    learner.send("delete", "submission", run, status=204)
    assert learner.rows("practice_runs", assignment) == []


@pytest.mark.parametrize("name", ["decisions", "marks", "release", "comments"])
def test_a_teachers_endpoint_is_a_404_to_a_student_whatever_they_send(learner, assessed, name):
    for body, media_type in (("{", "application/json"), ("a", "text/plain")):
        assert learner.client.post(address(name, assessed), body, media_type).status_code == 404
