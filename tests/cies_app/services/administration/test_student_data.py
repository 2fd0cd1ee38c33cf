import json
from datetime import timedelta
from html import unescape
from io import BytesIO
from unittest.mock import Mock
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.serializers import serialize
from django.http import Http404
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import (
    AuditEntry,
    Job,
    Leftover,
    PastVideo,
    Submission,
    TeachingUnit,
    UnitMember,
    Upload,
)
from cies_app.services import appeals, hand_in, jobs, practice, tokens
from cies_app.services.administration import erasure, retention
from cies_app.services.administration.student_export import data_held_on
from cies_app.services.assignments.accommodations import accommodate
from cies_app.services.enrolment.courses import roster
from cies_app.services.people import staff
from cies_app.signals import housekeeping
from cies_app.storage import private_storage
from tests.cies_app.classroom import PLAYBACK, assess, decide, person, signed_in, url, waiting
from tests.cies_app.services.course_model.term import past_video
from tests.cies_app.tus_client import Tus

PAGE = "/units/school/student/?person=WEI"


@pytest.fixture
def released(teacher, assessed):
    assessed.features.save("features", ContentFile(b"features"))
    decide(teacher, assessed, comment="Slow down.", and_release=True)
    return Submission.objects.get(pk=assessed.pk)


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


def unzipped(response):
    with ZipFile(BytesIO(response.getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def named(files, ending):
    return [content for name, content in files.items() if name.endswith(ending)]


def erase(dean, login):
    page = f"/units/school/student/?person={login}"
    signed_in(dean).post(page, {"erase": "", "confirmation": login})


def practice_run(assignment, student):
    run = waiting(assignment, student)
    Submission.objects.filter(pk=run.pk).update(practice=True)
    return Submission.objects.get(pk=run.pk)


def age(days, **which):
    then = timezone.now() - timedelta(days=days)
    Submission.objects.filter(**which).update(handed_in_at=then)
    Submission.objects.filter(**which, state="released").update(released_at=then)


def test_an_administrators_export_has_every_record_of_their_unit_alone(
    dean, student, released, elsewhere
):
    waiting(elsewhere, student)
    appeals.appeal(student, released, "Please watch it again.")
    files = unzipped(signed_in(dean).post(PAGE, {"export": ""}))
    assert named(files, "playback.mp4") == [PLAYBACK]
    assert named(files, "features.safetensors") == [b"features"]
    assert b"Pendulums" in named(files, "captions.vtt")[0]
    record = json.loads(named(files, f"{released.pk}/record.json")[0])
    assert record["decision"][0]["comment"] == "Slow down."
    assert record["assessment"][0]["verdict"] == "unqualified"
    assert record["appeal"][0]["text"] == "Please watch it again."
    everything = b"".join(files.values())
    assert b"its location" not in everything
    assert b"Sonnets" not in everything


@pytest.mark.parametrize(
    ("login", "email"), [("s1024", "zhangs@home.test"), ("Zhangs@home.test", "")]
)
def test_an_export_has_nothing_under_a_sign_in_name_that_a_sibling_goes_by(
    dean, student, assignment, login, email
):
    student.username = "zhangs@home.test"
    student.save()
    type(student).objects.create(username=login, email=email)
    past_video(assignment, student.username, features=b"a sibling's")
    (folder,) = data_held_on(dean, assignment.course.unit, student)
    assert len(folder.record["past_videos_that_may_be_a_namesakes"]) == 1


@pytest.mark.parametrize("shared", ["wei zhang", "zhangs@home.test"])
def test_an_export_has_last_terms_records_but_none_that_may_be_a_namesakes(
    dean, student, assignment, elsewhere, shared
):
    student.email = "zhangs@home.test"
    student.save()
    assess(past_video(assignment, "wei", features=b"theirs"))
    past_video(assignment, shared, features=b"a namesake's")
    past_video(assignment, "s-01", features=b"a stranger's")
    past_video(elsewhere, "wei", features=b"another unit's")
    files = unzipped(signed_in(dean).post(PAGE, {"export": ""}))
    assert named(files, "features.safetensors") == [b"theirs"]
    assert b"an old talk" not in b"".join(files.values())
    account, record = map(json.loads, named(files, "record.json"))
    assert record["pastvideo"][0]["qualified"] is True
    assert record["assessment"][0]["verdict"] == "unqualified"
    assert account["past_videos_that_may_be_a_namesakes"] == [
        {"course": assignment.course.name, "assignment": assignment.title}
    ]


def test_a_students_own_export_has_originals_and_nothing_unreleased(teacher, student, assessed):
    decide(teacher, assessed, comment="Slow down.")
    files = unzipped(signed_in(student).post(url("my_data")))
    assert named(files, "original-talk.mp4") == [b"the original, with its location"]
    assert not any(word in b"".join(files.values()) for word in (b"qualified", b"Slow down"))
    decide(teacher, assessed, comment="Slow down.", and_release=True)
    assert b"Slow down." in b"".join(unzipped(signed_in(student).post(url("my_data"))).values())


def test_erasure_leaves_no_file_and_no_row_that_names_the_student(
    dean, student, released, stored, committed
):
    appeals.appeal(student, released, "Please watch it again.")
    signed_in(student).post(url("my_data")).getvalue()
    tokens.make_token(student, "A script", 1)
    client = signed_in(dean)
    client.post(PAGE, {"erase": "", "confirmation": "someone else"})
    assert Submission.objects.exists()
    with committed():
        client.post(PAGE, {"erase": "", "confirmation": "wei"})
    assert stored() == []
    assert not get_user_model().objects.filter(username="wei").exists()
    models = apps.get_app_config("cies_app").get_models()
    left = "".join(serialize("json", model._base_manager.all()) for model in models).casefold()
    assert not any(word in left for word in ("zhang", "slow down", "watch it again"))
    assert "Erased a student's data" in unescape(client.get(url("unit_audit", "school")).text)


@pytest.mark.usefixtures("elsewhere")
@pytest.mark.parametrize(
    ("way", "step"),
    [
        ("form", "shared.rate_limits.spend"),
        ("tus", "hand_in.screen"),
        ("by a teacher", "hand_in.screen"),
    ],
)
def test_a_hand_in_under_way_does_not_outlast_erasure(
    dean, unit, teacher, assignment, student, stored, monkeypatch, committed, way, step, clip
):
    def erase_once(*_):
        if roster().students_in(assignment.course.key).exists():
            erasure.erase(dean, unit, student)

    monkeypatch.setattr("cies_app.services.hand_in.screen", erase_once)
    monkeypatch.setattr(f"cies_app.services.{step}", erase_once)
    with clip.open("rb") as recording, committed():
        if way == "by a teacher":
            with pytest.raises(Http404):
                hand_in.hand_in_for(teacher, student, assignment, File(recording))
        elif way == "tus":
            assert Tus(student, assignment).hand_in(recording.read()).status_code == 404
        else:
            page = url("assignment", assignment)
            assert signed_in(student).post(page, {"recording": recording}).status_code == 404
    assert (Submission.objects.count(), Upload.objects.count(), stored()) == (0, 0, [])


def test_erasure_stops_at_the_units_border(dean, student, released, elsewhere):
    other = waiting(elsewhere, student)
    signed_in(dean).post(PAGE, {"erase": "", "confirmation": "wei"})
    assert list(Submission.objects.all()) == [other]
    assert signed_in(student).get(url("submission", other)).status_code == 200


def test_staff_and_strangers_cannot_be_erased(dean, teacher, course):
    client = signed_in(dean)
    for login in (teacher.username, person("stranger").username):
        client.post(f"/units/school/student/?person={login}", {"erase": "", "confirmation": login})
        assert get_user_model().objects.filter(username=login).exists()


def test_an_expired_recording_goes_and_its_grade_stays(
    unit, teacher, student, released, stored, committed
):
    unit.recording_days = 30
    age(29)
    retention.apply(unit)
    assert Submission.objects.get().original
    age(31)
    with committed():
        retention.apply(unit)
    assert [path.name for path in stored()] == ["features"]
    for reader in (student, teacher):
        page = signed_in(reader).get(url("submission", released)).text
        assert "Slow down." in page
        assert "retention period" in page


def test_work_that_awaits_a_grade_or_an_answer_is_kept(
    unit, teacher, assignment, student, released
):
    unit.work_days = 30
    retry = assess(waiting(assignment, student))
    age(40)
    retention.apply(unit)
    decide(teacher, retry, and_release=True)
    appeal = appeals.appeal(student, retry, "Please watch it again.")
    age(40)
    retention.apply(unit)
    assert Submission.objects.count() == 2
    appeal.delete()
    retention.apply(unit)
    assert not Submission.objects.exists()


def test_a_period_that_would_delete_work_is_saved_only_once_that_is_accepted(dean, released):
    age(40)
    client, typed = signed_in(dean), {"name": "School", "work_days": 30}
    warning = client.post(url("unit_settings", "school"), typed)
    assert warning.context["losses"] == [("Graded work", 1)]
    assert TeachingUnit.objects.get().work_days is None
    client.post(url("unit_settings", "school"), typed | {"accepted": warning.context["accepted"]})
    TeachingUnit.objects.update(swept_at=timezone.now() - 2 * retention.BETWEEN_SWEEPS)
    retention.sweep()
    assert not Submission.objects.exists()
    assert AuditEntry.objects.filter(action="deleted_expired_work").count() == 1


def test_the_log_says_who_saw_and_released_a_students_work(dean, teacher, released):
    signed_in(teacher).get(url("submission", released))
    entries = signed_in(dean).get(url("unit_audit", "school"), {"person": "wei"}).context["entries"]
    assert {(line.actor, line.title) for line, *_ in entries} == {("Ngozi Okafor", "Pendulums")}
    assert {"viewed_desk", "decided", "released"} <= {line.entry.action for line, *_ in entries}


def test_an_export_names_a_lost_file_and_holds_the_rest(student, released):
    appeals.appeal(student, released, "Please watch it again.")
    private_storage.delete(released.original.name)
    files = unzipped(signed_in(student).post(url("my_data")))
    assert named(files, "original-talk.mp4.missing.txt")
    assert named(files, "features.safetensors") == [b"features"]
    assert b"watch it again" in named(files, f"{released.pk}/record.json")[0]


def test_an_export_shows_a_blind_verdict_to_no_marker(dean, course, assessed):
    Submission.objects.update(blind=True)

    def exported():
        return b"".join(unzipped(signed_in(dean).post(PAGE, {"export": ""})).values())

    assert b"unqualified" in exported()
    roster().enrol(course, dean, Role.TEACHER)
    assert b"unqualified" not in exported()


def test_a_former_teacher_neither_exports_past_videos_nor_is_erased_from_the_log(
    dean, unit, teacher, assignment, released
):
    past_video(assignment)
    roster().enrol(assignment.course, dean, Role.TEACHER)
    staff.dismiss(dean, unit, UnitMember.objects.get(user=teacher).pk)
    assert list(unzipped(signed_in(teacher).post(url("my_data")))) == ["account/record.json"]
    erase(dean, "okafor")
    assert AuditEntry.objects.filter(action="erased_a_student").exists()
    assert AuditEntry.objects.get(action="released").actor_name == "Ngozi Okafor"
    assert PastVideo.objects.exists()


def test_erasure_finds_a_leaver_and_keeps_what_another_unit_holds_on_them(
    dean, teacher, course, student, elsewhere
):
    tutor = get_user_model().objects.get(username="tutor")
    for giver, place in ((teacher, course), (tutor, elsewhere.course)):
        accommodate(giver, place, student, ["facing_camera"])
        roster().withdraw(place, student)
    erase(dean, "wei")
    assert (course.accommodations.count(), elsewhere.course.accommodations.count()) == (0, 1)


def test_files_that_erasure_could_not_delete_go_later(
    dean, released, stored, committed, monkeypatch
):
    folder = released.original.name.rpartition("/")[0]
    private_storage.save(f"{folder}/playback-of-a-killed-worker.mp4", ContentFile(b"video"))
    with monkeypatch.context() as outage, committed():
        outage.setattr(private_storage, "delete", Mock(side_effect=ConnectionError))
        erase(dean, "wei")
    assert len(stored()) == 5
    Leftover.objects.update(not_before=timezone.now())
    housekeeping.send(None)
    assert (stored(), Leftover.objects.count()) == ([], 0)


def test_an_expired_practice_run_stays_used_up(unit, assignment, student):
    assess(practice_run(assignment, student))
    unit.practice_days = 1
    age(2)
    retention.apply(unit)
    assert not Submission.objects.exists()
    assert practice.runs_left(student, assignment) == assignment.practice_runs - 1


def test_a_recording_is_kept_until_it_is_analysed(unit, assignment):
    jobs.enqueue(past_video(assignment), Job.Kind.ANALYSE)
    unit.recording_days = 1
    age(2)
    retention.apply(unit)
    assert Submission.objects.get().original
    Job.objects.update(state=Job.State.DONE)
    retention.apply(unit)
    assert not Submission.objects.get().original


def test_a_long_sweep_gives_way_to_other_chores_and_goes_on(assignment, student, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 1)
    monkeypatch.setattr(retention, "LONGEST_ROUND", timedelta(0))
    practice_run(assignment, student), practice_run(assignment, student)
    age(2)
    TeachingUnit.objects.update(practice_days=1, swept_at=timezone.now() - timedelta(days=1))
    for left in (1, 0):
        retention.sweep()
        assert Submission.objects.count() == left
