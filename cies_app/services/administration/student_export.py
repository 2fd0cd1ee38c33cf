"""A copy of a student's data, for the student or for their unit's administrator."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from django.core.serializers import serialize
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model, QuerySet
from django.db.models.fields.files import FieldFile
from django.utils.text import get_valid_filename

from cies_app.adapter import User, get_adapter
from cies_app.i18n.engine_messages import in_sentences
from cies_app.models import (
    Appeal,
    AuditEntry,
    Comment,
    Grading,
    PastVideo,
    Submission,
    TeachingUnit,
)
from cies_app.scheme import RubricRow
from cies_app.services import access, audit
from cies_app.services.administration import audit_log, student_data
from cies_app.services.enrolment import seats
from cies_app.services.enrolment.outside import fields_holding
from cies_app.services.people import account_requests
from cies_app.services.shared import rate_limits
from cies_app.services.shared.sheets import names_of
from cies_app.services.shared.text import folded
from cies_app.services.students.attempts import released_decision
from cies_app.services.students.points import told_points

# Of the rows that hang on a submission, these say nothing about its student.
MACHINERY = {"job", "upload", "importentry"}
# An administrator who marks the course learns no more from an export than from the desk.
GIVING_A_GRADE_AWAY = {
    "assessment",
    "mark",
    "comment",
    "markingevent",
    "pointfinding",
    "tick",
    "rowlevel",
}
OF_A_DECISION = ("grade", "reason", "comment", "teacher_name")
OF_A_TOTAL = ("points", "typed_points", "adjustment", "scored_comments", "days_late")
OF_AN_APPEAL = ("created_at", "text", "answered_at", "answer", "answered_by_name")


@dataclass(frozen=True)
class Folder:
    name: str
    record: dict[str, Any]
    files: dict[str, FieldFile] = field(default_factory=dict)
    transcript: list[Any] = field(default_factory=list)
    # For the readable page: the student's own work, and what they were told of its grade.
    submission: Submission | None = None
    released: dict[str, Any] = field(default_factory=dict)

    def record_as_json(self) -> bytes:
        return json.dumps(self.record, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1).encode()


def own_data(student: User) -> Iterator[Folder]:
    """Their files as they sent them, and of each grade no more than was released."""
    rate_limits.spend("archive", student.pk)
    return _own(student)


def _own(student: User) -> Iterator[Folder]:
    yield Folder("account", _account(student) | {"student_ids": seats.student_ids_of(student)})
    for submission in _in_order(Submission.objects.filter(student=student)):
        audit.record(student, "exported_own_work", submission)
        name = get_valid_filename(f"original-{submission.file_name[-100:]}")
        spoken = _spoken(_released_comments(submission)) if released_decision(submission) else {}
        folder = _folder(submission, _receipt(submission), {name: submission.original, **spoken})
        yield replace(folder, record=folder.record | folder.released)


def _released_comments(submission: Submission) -> QuerySet[Comment]:
    return Comment.objects.filter(submission=submission, released=True)


def _spoken(comments: QuerySet[Comment]) -> dict[str, FieldFile]:
    playable = comments.filter(voice=Comment.Voice.READY)
    return {_file_name_of(each): each.recording for each in playable}


def _file_name_of(comment: Comment) -> str:
    return f"comment-{comment.key}.m4a"


def _as_told(comment: Comment) -> dict[str, Any]:
    told = {name: getattr(comment, name) for name in ("seconds", "text", "author_name")}
    is_playable = comment.voice == Comment.Voice.READY
    return told | ({"recording": _file_name_of(comment)} if is_playable else {})


def _released(submission: Submission) -> dict[str, Any]:
    if (decision := released_decision(submission)) is None:
        return {}
    appeals = Appeal.objects.filter(submission=submission).order_by("pk")
    told = asdict(told_points(submission, decision.assessment, decision))
    return {
        **{name: getattr(decision, name) for name in OF_A_DECISION},
        **{name: getattr(decision, name) for name in OF_A_TOTAL if decision.points is not None},
        **_marks_by_name(decision),
        "scheme": decision.value.scheme.as_dict(),
        **{name: points for name, points in told.items() if points},
        "comments": [_as_told(each) for each in _released_comments(submission)],
        "appeals": list(appeals.values(*OF_AN_APPEAL)),
    }


def _marks_by_name(row: Model) -> dict[str, Any]:
    """In place of the keys and numbers that a row holds, which mean nothing outside CIES."""
    if isinstance(row, Grading):
        return {"level": row.level_name or None, "rubric": _by_title(row.rubric_rows)}
    if isinstance(row, PastVideo):
        rubric = row.submission.assignment.current_criteria().scheme.rubric
        marked = [(each, row.levels[each.key][0]) for each in rubric if each.key in row.levels]
        return {"rubric": _by_title(marked)}
    return {}


def _by_title(marked: list[tuple[RubricRow, int]]) -> list[dict[str, str]]:
    return [{"title": row.title, "level": row.levels[level]} for row, level in marked]


def data_held_on(administrator: User, unit: TeachingUnit, student: User) -> Iterator[Folder]:
    """Every record. Videos are playback copies, with no location; practice runs' stay private."""
    student_data.require_known(administrator, unit, student)
    rate_limits.spend("archive", administrator.pk)
    audit.record(administrator, "exported_a_student", unit, student)
    return _held(administrator, unit, student)


def _held(reader: User, unit: TeachingUnit, student: User) -> Iterator[Folder]:
    record, taught = _account(student), access.keys_taught_by(reader)
    requests = account_requests.naming(student).filter(course__unit=unit)
    for rows in (*student_data.rows_of(student, unit), requests):
        record |= _table(rows)
    seen = AuditEntry.objects.filter(unit=unit, student=student).order_by("pk")
    seen = audit_log.without_unmasking(seen, reader, student)
    work, nameless = student_data.work_in(unit, student), audit_log.nameless_to(reader)
    if (work & nameless).exists():
        record["withheld"] = "Hand-ins that you mark with names hidden."
    record["audit_log"] = list(seen.values("created_at", "actor_name", "action", "subject"))
    # The student must get nothing of another's, and people share names and email addresses.
    theirs_alone = _unshared_login(student)
    past = student_data.past_videos_in(unit, theirs_alone)
    doubtful = student_data.past_videos_in(unit, names_of(student) - theirs_alone)
    if places := [_place(each) for each in _in_order(doubtful)]:
        record["past_videos_that_may_be_a_namesakes"] = places
    yield Folder("account", record)
    for submission in (*_in_order(past), *_in_order(work.exclude(pk__in=nameless.values("pk")))):
        record = _receipt(submission)
        if submission.practice:
            yield Folder(_folder_name(submission), record, submission=submission)
            continue
        for relation in Submission._meta.related_objects:
            model: Any = relation.related_model
            record |= _table(model._base_manager.filter(**{relation.field.name: submission}))
        if submission.assignment.course.key in taught and _awaits_an_unswayed_mark(submission):
            withheld = sorted(GIVING_A_GRADE_AWAY & record.keys())
            record = {name: record[name] for name in record if name not in withheld}
            record["withheld_until_marked"] = withheld
        playback = submission.playback
        files: dict[str, FieldFile] = {PurePosixPath(playback.name or "").name: playback}
        if "comment" in record:
            files |= _spoken(Comment.objects.filter(submission=submission))
        yield _folder(submission, record, files)


def _unshared_login(student: User) -> set[str]:
    login = str(student.get_username())
    others = student._meta.default_manager.exclude(pk=student.pk)
    for column in fields_holding(login):
        if others.filter(**{f"{column}__iexact": login}).exists():
            return set()
    return {folded(login)}


def _awaits_an_unswayed_mark(submission: Submission) -> bool:
    undecided_by_two = submission.assignment.double_marking and submission.decision_id is None
    return not submission.is_past_video and (submission.verdict_hidden or undecided_by_two)


def _in_order(work: QuerySet[Submission]) -> QuerySet[Submission]:
    """Read at once, since a download is slow and work can be deleted meanwhile."""
    related = ("assignment__course", "assessment", "decision__criteria", "student")
    # A withdrawn hand-in may be somebody else's recording.
    return work.filter(withdrawn=False).select_related(*related).order_by("handed_in_at")


def _account(student: User) -> dict[str, Any]:
    adapter = get_adapter()
    return {
        "name": adapter.name_of(student),
        "signs_in_as": student.get_username(),
        "email": adapter.email_of(student),
    }


def _receipt(submission: Submission) -> dict[str, Any]:
    names = ("id", "attempt", "practice", "handed_in_at", "file_name", "size", "sha256")
    asked = {"request_for_a_new_recording": submission.request} if submission.request else {}
    return _place(submission) | {name: getattr(submission, name) for name in names} | asked


def _place(submission: Submission) -> dict[str, Any]:
    return {"course": submission.assignment.course.name, "assignment": submission.assignment.title}


def _table(rows: QuerySet[Any]) -> dict[str, Any]:
    name = str(rows.model._meta.model_name)
    kept = () if name in MACHINERY else rows
    found = [
        in_sentences(serialize("python", [row])[0]["fields"]) | _marks_by_name(row) for row in kept
    ]
    return {name: found} if found else {}


def _folder_name(submission: Submission) -> str:
    return f"{submission.handed_in_at:%Y-%m-%d}-{submission.pk}"


def _folder(submission: Submission, record: dict[str, Any], video: dict[str, FieldFile]) -> Folder:
    files = {
        **video,
        "slides.zip": submission.slide_pictures,
        "features.safetensors": submission.features,
    }
    return Folder(
        _folder_name(submission),
        record,
        {name: file for name, file in files.items() if file},
        [*submission.assessment.findings.transcript] if submission.assessment else [],
        None if submission.is_past_video else submission,
        _released(submission),
    )
