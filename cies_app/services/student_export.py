"""A copy of a student's data, for the student or for their unit's administrator."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from django.core.serializers import serialize
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.db.models.fields.files import FieldFile
from django.utils.text import get_valid_filename

from cies_app.adapter import User, get_adapter
from cies_app.models import AuditEntry, Comment, Submission, TeachingUnit
from cies_app.services import audit, student_data, units

# Of the rows that hang on a submission, these say nothing about its student.
MACHINERY = {"job", "upload", "importentry"}


@dataclass(frozen=True)
class Folder:
    name: str
    record: dict[str, Any]
    files: dict[str, FieldFile] = field(default_factory=dict)
    transcript: list[Any] = field(default_factory=list)

    def record_as_json(self) -> bytes:
        return json.dumps(self.record, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1).encode()


def own_data(student: User) -> Iterator[Folder]:
    """Their files as they sent them, and of each grade no more than was released."""
    yield Folder("account", _account(student))
    for submission in _submissions(student):
        audit.record(student, "exported_own_work", submission)
        record = _receipt(submission)
        if submission.state == Submission.State.RELEASED and (decision := submission.decision):
            comments = Comment.objects.filter(submission=submission, released=True)
            told = ("grade", "level", "rubric", "reason", "comment", "teacher_name")
            record |= {name: getattr(decision, name) for name in told}
            record["scheme"] = decision.criteria.scheme_definition
            record["comments"] = list(comments.values("seconds", "text", "author_name"))
        name = get_valid_filename(f"original-{submission.file_name[-100:]}")
        yield _folder(submission, record, {name: submission.original})


def data_held_on(administrator: User, unit: TeachingUnit, student: User) -> Iterator[Folder]:
    """Every record. Videos are playback copies, with no location; practice runs' stay private."""
    units.require_administrator(administrator, unit)
    audit.record(administrator, "exported_a_student", unit, student)
    return _held(unit, student)


def _held(unit: TeachingUnit, student: User) -> Iterator[Folder]:
    record = _account(student)
    for rows in student_data.rows_of(student, unit):
        if rows.model is not Submission:
            record |= _table(rows)
    seen = AuditEntry.objects.filter(unit=unit, student=student).order_by("pk")
    record["audit_log"] = list(seen.values("created_at", "actor_name", "action", "subject"))
    yield Folder("account", record)
    for submission in _submissions(student).filter(assignment__course__unit=unit):
        record = _receipt(submission)
        if submission.practice:
            yield Folder(_folder_name(submission), record)
            continue
        for relation in Submission._meta.related_objects:
            model: Any = relation.related_model
            record |= _table(model._base_manager.filter(**{relation.field.name: submission}))
        playback = submission.playback
        yield _folder(submission, record, {PurePosixPath(playback.name or "").name: playback})


def _submissions(student: User) -> QuerySet[Submission]:
    own = Submission.objects.filter(student=student).select_related("assignment__course")
    return own.order_by("handed_in_at")


def _account(student: User) -> dict[str, Any]:
    adapter = get_adapter()
    return {
        "name": adapter.name_of(student),
        "signs_in_as": student.get_username(),
        "email": adapter.email_of(student),
    }


def _receipt(submission: Submission) -> dict[str, Any]:
    names = ("id", "attempt", "practice", "handed_in_at", "file_name", "size", "sha256")
    return {
        "course": submission.assignment.course.name,
        "assignment": submission.assignment.title,
        **{name: getattr(submission, name) for name in names},
    }


def _table(rows: QuerySet[Any]) -> dict[str, Any]:
    name = str(rows.model._meta.model_name)
    found = [] if name in MACHINERY else [row["fields"] for row in serialize("python", rows)]
    return {name: found} if found else {}


def _folder_name(submission: Submission) -> str:
    return f"{submission.handed_in_at:%Y-%m-%d}-{submission.pk}"


def _folder(submission: Submission, record: dict[str, Any], video: dict[str, FieldFile]) -> Folder:
    files = {**video, "features.safetensors": submission.features}
    return Folder(
        _folder_name(submission),
        record,
        {name: file for name, file in files.items() if file},
        submission.assessment.result["transcript"] if submission.assessment else [],
    )
