import pytest
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from cies_app.adapter import Role
from cies_app.models import Assignment, AuditEntry, Job, Submission
from cies_app.services.course_model.trained_models import give_model
from cies_app.services.enrolment.courses import roster
from tests.cies_app.api.caller import Caller, address
from tests.cies_app.classroom import TOO_SLOW, assess, decide, fail, model_file, person, waiting
from tests.synthetic_features import features

SCHEME = {
    "scale": {"levels": ["F", "B", "A"], "pass_from": 1},
    "rubric": [{"title": "Structure", "levels": ["Lost", "Clear"]}],
}


def test_a_roster_file_is_previewed_and_then_added(head):
    marker = Caller(head)
    course = marker.post("courses", name="Optics")["id"]
    sheet = "Class list\nName;E-Mail\nZoë Ångström;ZOE@example.edu\nNobody;not an address\n"
    file = SimpleUploadedFile("class.csv", sheet.encode())
    preview = marker.upload("roster_preview", course, file=file, status=200)
    assert (len(preview["left_out"]), marker.rows("students", course)) == (1, [])

    [added] = marker.post("people", course, persons=[line["person"] for line in preview["lines"]])
    assert "zoe@example.edu" in Client().get(added["invitation"]).text
    key = added["person"]["key"]
    assert marker.post("invitation", course, key)["invitation"] != added["invitation"]
    marker.post("people", course, pasted="omar@example.edu", role="teacher")
    listed = marker.get("people", course)
    assert [each["person"]["name"] for each in listed["results"]] == ["Zoë Ångström"]
    assert len(listed["teachers"]) == marker.get("markers", course)["count"] == 2
    marker.send("delete", "member", course, key, status=204)
    assert marker.rows("students", course) == []


def test_an_assignment_goes_back_as_it_came_and_changes_in_what_is_sent(marker, course):
    due = {"due_at": "2031-05-17T17:00:00+08:00", "max_attempts": 2}
    made = marker.post("assignments", course, title="A", preset="oral", scheme=SCHEME, schedule=due)
    assert made["criteria"] == {**marker.rows("presets")[1]["criteria"], "language": "en"}
    assert made["schedule"]["due_at"] == "2031-05-17T09:00:00Z"
    assert marker.send("patch", "assignment", made["id"], **made, status=200)["assignment"] == made
    assert Assignment.objects.get().criteria_versions.count() == 1

    changed = marker.send(
        "patch", "assignment", made["id"], marking={"anonymous": True}, status=200
    )
    made["marking"]["anonymous"] = True
    assert changed["assignment"] == marker.get("assignment", made["id"]) == made
    copy = marker.post("assignments", course, copy_of=made["id"])
    assert (copy["scheme"], copy["schedule"]["due_at"]) == (made["scheme"], None)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"marking": {"anonymus": True}}, "marking.anonymus"),
        ({"marking": {"blind_share": "nan"}}, "marking.blind_share"),
        ({"schedule": {"due_at": "2031-05-17T17:00"}}, "schedule.due_at"),
        ({"criteria": {"bands": {}}}, "criteria"),
        (
            {"criteria": {"bands": {"fluency": {"low": 7, "high": 2}}}},
            "criteria.bands.fluency.high",
        ),
        ({"criteria": {"bands": {"fluency": {"low": 7}}, "language": "de"}}, "criteria.language"),
        ({"scheme": {"rubric": [{"title": "A"}]}}, "scheme.rubric.0.levels"),
        ({"scheme": {"scale": {"levels": ["A"], "pass_from": 0}}}, "detail"),
    ],
)
def test_a_faulty_change_is_named_and_saves_nothing(marker, assignment, change, field):
    before = marker.get("assignment", assignment)
    refusal = marker.send("patch", "assignment", assignment, title="New", **change, status=400)
    assert (list(refusal), marker.get("assignment", assignment)) == ([field], before)


def test_a_preview_names_the_verdicts_that_would_move_and_saves_nothing(marker, assessed):
    assessed.features.save("features", ContentFile(features(words_per_minute=61).to_bytes()))
    lenient = {"bands": {"words_per_minute": {"low": 30}}}
    [move] = marker.post("preview", assessed.assignment, criteria=lenient, status=200)["moves"]
    assert (move["student"], move["before"], move["after"]) == (
        "Wei Zhang",
        "unqualified",
        "qualified",
    )
    assert assessed.assignment.current_criteria().number == 1


def test_a_hand_in_is_marked_released_appealed_and_answered(marker, learner, course, clip):
    assignment = marker.post("assignments", course, title="Pendulums", scheme=SCHEME)["id"]
    with clip.open("rb") as file:
        key = learner.upload("hand_ins", assignment, recording=file)["id"]
    assess(Submission.objects.get(pk=key))
    assert marker.get("queue", assignment)["next_to_review"] == key
    desk = marker.get("desk", key)
    assert (desk["student"], desk["assessment"]["probability"]) == ("Wei Zhang", 0.137)
    assert desk["key_moments"] == [{"start": 0, "end": 20, "why": "whole"}]
    assert "Pace: 61 is under 80." in desk["drafted_feedback"]

    comment = marker.post("comments", key, seconds=3, text="Slow")["key"]
    marker.send("put", "comment", key, comment, seconds=4, text="Speed up here.", status=200)
    grade = {"seen": desk["seen"], "level": 2, "rubric": {desk["scheme"]["rubric"][0]["key"]: 1}}
    assert list(marker.post("decisions", key, **grade, status=400)) == ["reason"]
    decided = marker.post("decisions", key, **grade, reason="Clear all the same.", how="watched")
    marker.post("decisions", key, seen=desk["seen"], level=0, status=409)
    marker.post("release", key, seen=decided["seen"], status=200)

    feedback = learner.get("feedback", key)
    assert (feedback["decision"]["level_name"], feedback["reasons"]) == (
        "A",
        ["Clear all the same."],
    )
    assert feedback["decision"]["rubric"][0]["level_name"] == "Clear"
    assert [each["text"] for each in feedback["comments"]] == ["Speed up here."]
    appeal = learner.post("appeals", key, text="Why not more?")["id"]
    assert learner.rows("coursework", course)[0]["status"] == "appeal_open"
    assert marker.rows("course_appeals", course, only_open=1)[0]["student"] == "Wei Zhang"
    marker.post("answer", key, appeal, text="There is no more.", status=200)
    assert learner.rows("appeals", key)[0]["answer"] == "There is no more."

    kinds = [step["kind"] for step in marker.rows("history", key)]
    assert kinds == ["event", "decision", "event", "comment", "assessment"]
    assert marker.get("overview", assignment)["scale"]["students"] == [0, 0, 1]
    assert marker.get("course_overview", course)["grades"] == {"qualified": 1, "unqualified": 0}
    assert b"Wei Zhang,wei,A" in marker.get("course_gradebook", course, "csv")
    logged = AuditEntry.objects.exclude(action="made_token").order_by("pk")
    assert [each.action for each in logged] == [
        *("set_assignment", "viewed_desk", "decided", "released"),
        *("appealed", "answered_appeal", "exported_gradebook"),
    ]


def test_the_queue_is_filtered_sorted_and_paged(marker, course, assignment, student):
    for number in range(27):
        roster().enrol(course, user := person(f"s{number}", f"Ada {number:02}"), Role.STUDENT)
        submission = waiting(assignment, user, playback=None)
        if number < 3:
            assess(submission, verdict="qualified" if number else "unqualified")
    first = marker.get("queue", assignment, sort="-name")
    rest = marker.client.get(first["next"]).json()
    assert [row["student"] for row in rest["results"]] == ["Ada 01", "Ada 00"]
    assert (first["count"], first["counts"]["state"]["waiting"], rest["next"]) == (27, 24, None)
    assert marker.get("queue", assignment, verdict="qualified", search="ada 02")["count"] == 1
    marker.get("queue", assignment, page=3, status=404)
    for unclear in ({"verdict": "good"}, {"verdit": "qualified"}, {"late": "false"}):
        assert marker.get("queue", assignment, **unclear, status=400).keys() == unclear.keys()
    assert [row["student"]["login"] for row in marker.rows("missing", assignment)] == ["wei"]
    assert marker.rows("assignments", course)[0]["handed_in"] == 27


def test_bulk_acts_on_a_summary_and_skips_what_has_changed(marker, teacher, course, assessed):
    assignment = assessed.assignment
    roster().enrol(course, ada := person("ada"), Role.STUDENT)
    other = assess(waiting(assignment, ada))
    summary = marker.post("bulk_summary", assignment, action="confirm", status=200)
    assert summary["by_label"] == {"Unqualified": 2}
    decide(teacher, other, "qualified", reason="Good.")
    outcome = marker.post("bulk_confirm", assignment, lines=summary["lines"], status=200)
    assert (outcome["done"], outcome["skipped"][0]["id"]) == ([str(assessed.pk)], str(other.pk))
    ready = marker.post("bulk_summary", assignment, action="release", status=200)["lines"]
    marker.post("bulk_release", assignment, lines=ready, status=200)
    assert marker.get("queue", assignment, state="released")["count"] == 2
    assert Caller(assessed.student).get("feedback", assessed)["reasons"] == [TOO_SLOW]


def test_markers_are_assigned_and_see_each_other(marker, colleague, assessed):
    assignment, chosen = assessed.assignment, {"submissions": [assessed.pk], "status": 200}
    marker.post("bulk_assign", assignment, marker=colleague.pk, **chosen)
    Caller(colleague).send("put", "presence", assessed, status=200)
    [row] = marker.rows("queue", assignment, marker=colleague.pk)
    assert (row["marker"]["name"], row["open_by"]) == ("Omar Haddad", ["Omar Haddad"])
    mine = marker.get("me")["person"]["key"]
    assert marker.post("bulk_share", assignment, markers=[mine], **chosen) == {"assigned": 1}
    assert marker.get("desk", assessed)["marker"]["key"] == mine


def test_an_extension_and_an_accommodation_reach_the_student(
    marker, learner, course, student, assignment, unscreened
):
    closed = {"closes_at": "2020-01-01T00:00:00Z"}
    marker.send("patch", "assignment", assignment, schedule=closed, status=200)
    learner.upload("hand_ins", assignment, recording=SimpleUploadedFile("a", b"a"), status=400)
    later = marker.post("extensions", assignment, student=student.pk, due_at="2199-01-01T00:00:00Z")
    marker.post("accommodations", course, student=student.pk, waived=["speech_share"], status=200)
    task = learner.get("task", assignment)
    assert (task["obstacle"], "speech_share" in task["criteria"]["bands"]) == ("", False)

    marker.send("delete", "extension", assignment, later["id"], status=204)
    [granted] = marker.rows("accommodations", course)
    marker.send("delete", "accommodation", course, granted["id"], status=200)
    task = learner.get("task", assignment)
    assert ("closed" in task["obstacle"], "speech_share" in task["criteria"]["bands"]) == (
        True,
        True,
    )
    file = SimpleUploadedFile("a", b"a")
    sent = marker.upload("hand_ins", assignment, recording=file, student=student.pk)
    assert sent["uploaded_by"] == "Ngozi Okafor"


def test_a_file_that_is_too_large_or_no_recording_leaves_nothing(
    learner, assignment, settings, stored, django_capture_on_commit_callbacks
):
    settings.CIES = {**settings.CIES, "MAX_UPLOAD_BYTES": 1000}
    for size, status in ((100_000, 413), (100, 400), (0, 400)):
        file = SimpleUploadedFile("talk.mp4", b"x" * size)
        with django_capture_on_commit_callbacks(execute=True):
            assert learner.upload("hand_ins", assignment, recording=file, status=status)["detail"]
    assert (stored(), Submission.objects.count()) == ([], 0)


def test_failed_work_is_tried_again(marker, assignment, student):
    failed = fail(waiting(assignment, student))
    desk = marker.get("desk", failed)
    assert (desk["assessment"], desk["failed_work"]) == (None, [Job.Kind.ANALYSE])
    marker.post("try_again", failed, status=204)
    assert marker.get("submission", failed)["phase"] == "waiting"


def test_a_comment_bank_is_its_teachers_alone(marker, learner, colleague):
    kept = marker.post("bank", text="Look up.")
    Caller(colleague).send("delete", "saved_comment", kept["id"], status=404)
    assert (marker.rows("bank"), Caller(colleague).rows("bank")) == ([kept], [])
    learner.post("bank", status=404)
    marker.send("delete", "saved_comment", kept["id"], status=204)
    assert marker.rows("bank") == []


def test_a_new_course_is_judged_on_criteria_and_says_what_training_needs(marker, learner, course):
    state = marker.get("model", course)
    assert (state["in_use"], state["supply"]["more_qualified"] > 0) == (None, True)
    learner.get("model", course, status=404)


def test_a_model_in_use_is_listed_with_its_figures(marker, teacher, course, tmp_path):
    with model_file(tmp_path / "model.safetensors").open("rb") as file:
        give_model(teacher, course, File(file))
    state = marker.get("model", course)
    [version] = state["versions"]
    assert (state["in_use"], version["figures"]["accuracy"]) == (version["id"], 0.9)


def test_a_hosts_rest_settings_change_nothing(marker, assignment, settings):
    def answers():
        patch = marker.client.patch(address("assignment", assignment), [], "application/json")
        return (
            marker.get("assignment", assignment),
            marker.get("courses", format="x", status=400),
            patch.json(),
        )

    due = {"due_at": "2031-05-17T17:00:00Z"}
    marker.send("patch", "assignment", assignment, schedule=due, status=200)
    before = answers()
    settings.REST_FRAMEWORK = {"DATETIME_FORMAT": "%d.%m.", "NON_FIELD_ERRORS_KEY": "all"}
    assert answers() == before
