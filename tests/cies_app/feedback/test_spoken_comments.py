"""Spoken comments, in the synthetic voices of the demo's talks."""

import json
from io import BytesIO
from uuid import uuid4
from zipfile import ZipFile

import av
import pytest
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from cies_app.adapter import Role
from cies_app.models import Comment, Job, Submission
from cies_app.services import quotas, review
from cies_app.services.administration.erasure import erase
from cies_app.services.administration.usage import usage_of
from cies_app.services.marking.comments import delete_comment, edit_comment
from cies_app.services.recordings import removal, spoken_comments
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.runtime.engine import engine_of
from tests.cies_app.api.caller import Caller, address
from tests.cies_app.classroom import decide, signed_in, url
from tests.cies_app.feedback.voices import voice_of
from tests.cies_app.views.desk.marking import change, fresh, joined, mark
from tests.recordings import ffmpeg

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(scope="module")
def voice(tmp_path_factory):
    yield voice_of("why-the-seasons-change", tmp_path_factory.mktemp("voice") / "voice.webm")
    for queue in Job.Queue.values:
        engine_of(queue).stop()


def speak(teacher, submission, path, **options):
    with path.open("rb") as content:
        return spoken_comments.add_spoken_comment(teacher, submission, File(content), **options)


def work(kind):
    attempt_next(Job.QUEUE_OF[kind].value, "a worker")
    assert not Job.objects.filter(kind=kind).exclude(state=Job.State.DONE)


def playable(teacher, submission, path, **options):
    comment = speak(teacher, submission, path, **options)
    work(Job.Kind.COMMENT_COPY)
    return Comment.objects.get(pk=comment.pk)


def heard_by(user, comment):
    return Caller(user).client.get(address("comment_recording", comment.submission, comment.key))


def voices(stored):
    return [path for path in stored() if path.name.startswith("comment-")]


@pytest.mark.slow
def test_a_student_gets_english_and_mandarin_with_transcripts_once_released(
    teacher, student, fluent, voice, tmp_path, stored
):
    marker, learner = Caller(teacher), Caller(student)
    for path, when in (
        (voice, {}),
        (voice_of("rain-in-mandarin", tmp_path / "zh.webm"), {"seconds": 3}),
    ):
        with path.open("rb") as file:
            sent = marker.upload("spoken_comments", fluent, recording=file, **when)
        assert (sent["voice"], sent["seconds"]) == ("preparing", when.get("seconds"))
        marker.get("comment_recording", fluent, sent["key"], status=404)
    work(Job.Kind.COMMENT_COPY)
    work(Job.Kind.TRANSCRIBE)
    english, mandarin = marker.rows("comments", fluent)
    assert "summer comes when the earth" in english["text"].lower()
    assert "今天我来介绍一下" in mandarin["text"]
    assert len(voices(stored)) == 2
    assert learner.rows("comments", fluent) == []
    learner.get("comment_recording", fluent, english["key"], status=404)

    decide(teacher, fluent, "qualified", level=3, and_release=True)
    assert [each["transcript"] for each in learner.rows("comments", fluent)] == ["automatic"] * 2
    copy = learner.get("comment_recording", fluent, english["key"])
    with av.open(BytesIO(copy)) as played:
        assert [each.codec_context.name for each in played.streams] == ["aac"]
        assert "mp4" in played.format.name
    assert b"Zqplace" in voice.read_bytes()
    assert b"Zqplace" not in copy
    page = signed_in(student).get(url("submission", fluent)).text
    assert (page.count("<audio"), mandarin["text"] in page) == (2, True)
    assert "<audio" not in signed_in(student).get(url("print_feedback", fluent)).text

    archive = ZipFile(BytesIO(signed_in(student).post(url("my_data")).getvalue()))
    (record,) = (name for name in archive.namelist() if name.endswith(f"{fluent.pk}/record.json"))
    told = json.loads(archive.read(record))["comments"][0]
    assert told["text"] == english["text"]
    assert archive.read(record.replace("record.json", told["recording"])) == copy


def test_a_correction_outlasts_the_transcript_and_an_empty_text_wipes_nothing(
    teacher, fluent, voice
):
    comment = playable(teacher, fluent, voice, seconds=2)
    edit_comment(teacher, fluent, comment.key, 2, "Word " * 500)
    spoken_comments.keep_transcript(comment, "What the worker heard.")
    edited = Caller(teacher).send(
        "put", "comment", fluent, comment.key, seconds=None, text="", status=200
    )
    assert (edited["seconds"], edited["transcript"]) == (None, "corrected")
    assert edited["text"].startswith("Word Word")
    assert signed_in(teacher).get(url("submission", fluent)).status_code == 200
    written = Caller(teacher).post("comments", fluent, seconds=1, text="Written.")["key"]
    for bad in ({"seconds": None, "text": "A"}, {"seconds": 1, "text": "Word " * 500}):
        Caller(teacher).send("put", "comment", fluent, written, **bad, status=400)


def test_double_marking_and_moderation_hold_a_spoken_comment_back(
    teacher, colleague, student, course, fluent, voice
):
    change(fluent.assignment, double_marking=True)
    comment = playable(teacher, fresh(fluent), voice)
    classmate = joined(course, "ana", role=Role.STUDENT)
    assert [heard_by(each, comment).status_code for each in (teacher, colleague)] == [200, 404]
    mark(teacher, fresh(fluent), "qualified", level=4)
    mark(colleague, fresh(fluent), "qualified", level=2)
    decide(colleague, fresh(fluent), "qualified", level=3, and_release=True)
    assert [heard_by(each, comment).status_code for each in (colleague, student)] == [200, 404]
    archive = ZipFile(BytesIO(signed_in(student).post(url("my_data")).getvalue()))
    assert not [name for name in archive.namelist() if "comment-" in name]
    seen = vars(review.Seen.of(fresh(fluent)))
    Caller(colleague).post(
        "release", fluent, seen=seen, comments={str(comment.key): True}, status=200
    )
    assert [heard_by(each, comment).status_code for each in (student, classmate)] == [200, 404]


def test_what_is_refused_or_sent_twice_leaves_no_file(teacher, fluent, voice, tmp_path, stored):
    ffmpeg("-f", "lavfi", "-i", "sine=r=8000", "-t", 302, long := tmp_path / "long.flac")
    ffmpeg("-f", "lavfi", "-i", "color=s=64x64:r=2", "-t", 2, mute := tmp_path / "mute.mp4")
    (text := tmp_path / "text.webm").write_text("No recording.")
    for path in (long, mute, text):
        with pytest.raises(ValidationError, match="sound recording of at most 5 minutes"):
            speak(teacher, fluent, path)
    with pytest.raises(ValidationError, match="outside the recording"):
        speak(teacher, fluent, voice, seconds=500)
    large = SimpleUploadedFile("large.webm", bytes(21 * 1024**2))
    refused = signed_in(teacher).post(url("add_spoken_comment", fluent), {"recording": large})
    assert (refused.status_code, "at most 20.0" in refused.text) == (413, True)
    assert voices(stored) == []
    key = uuid4()
    assert speak(teacher, fluent, voice, key=key) == speak(teacher, fluent, voice, key=key)
    assert len(voices(stored)) == 1


def test_a_file_that_only_the_worker_finds_damaged_is_given_up(teacher, fluent, voice, stored):
    comment = speak(teacher, fluent, voice)
    voices(stored)[0].write_bytes(b"Damaged on the disk.")
    work(Job.Kind.COMMENT_COPY)
    assert (Comment.objects.get(pk=comment.pk).voice, voices(stored)) == ("unusable", [])


def test_a_copy_that_cannot_be_read_holds_up_no_other_transcript(teacher, fluent, voice, stored):
    for seconds in (1, 2):
        speak(teacher, fluent, voice, seconds=seconds)
    work(Job.Kind.COMMENT_COPY)
    for path in voices(stored):
        path.write_bytes(b"Damaged on the disk.")
    work(Job.Kind.TRANSCRIBE)
    assert list(Comment.objects.values_list("transcript", "text")) == [("automatic", "")] * 2


def test_it_takes_the_units_room_and_none_of_the_students(
    head, unit, teacher, student, fluent, voice
):
    before = quotas.stored_bytes(unit)
    size = playable(teacher, fluent, voice).recording.size
    assert quotas.stored_bytes(unit) == usage_of(head, unit).stored_bytes == before + size
    assert quotas.stored_bytes(unit, student=student) == before
    change(unit, storage_gb=1)
    change(fluent, size=quotas.GB - size - 1)
    with pytest.raises(ValidationError, match="storage is full"):
        speak(teacher, fluent, voice)


def test_deletion_retention_and_erasure_take_the_file(
    head, unit, teacher, student, fluent, voice, stored
):
    delete_comment(teacher, fluent, playable(teacher, fluent, voice).key)
    assert voices(stored) == []
    kept = playable(teacher, fluent, voice)
    spoken_comments.keep_transcript(kept, "The words stay.")
    with transaction.atomic():
        removal.delete_recordings(removal.locked(Submission.objects.all()))
    kept.refresh_from_db()
    assert (kept.voice, kept.text, voices(stored)) == ("deleted", "The words stay.", [])
    with pytest.raises(ValidationError, match="retention period"):
        speak(teacher, fluent, voice)
    change(fluent, original="original")
    speak(teacher, fluent, voice)
    erase(head, unit, student)
    assert voices(stored) == []
