"""A teacher sends last term's videos and their sheet, sees how they pair up, and goes on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Import, ImportEntry, PastVideo, StagedFile, Submission
from cies_app.services import access, audit
from cies_app.services.imports import handing_in, staging
from cies_app.services.imports.checking import entries_of
from cies_app.services.past_videos import past_videos
from cies_app.services.past_videos.past_sheet import PastGrade, path_key, read_grades
from grading.tables.sheets import LeftOut

State = ImportEntry.State

EXTENSION = re.compile(r"\.[a-z0-9]{2,5}$")


@dataclass(frozen=True)
class Overview:
    expires_at: datetime
    grades: int
    unfinished: list[StagedFile]
    ready: list[tuple[ImportEntry, PastGrade]]
    # Imported videos, each with the row that now says something else of it.
    corrections: list[tuple[PastVideo, PastGrade]]
    queued: int
    done: int
    refused: list[ImportEntry]
    without_grade: list[ImportEntry]
    without_video: list[PastGrade]

    @property
    def has_files(self) -> bool:
        return bool(self.ready or self.queued or self.done or self.refused or self.without_grade)


def give_sheet(
    teacher: User, assignment: Assignment, file: "File[Any]"
) -> tuple[int, list[LeftOut]]:
    """It replaces the import's earlier sheet, and changes no video yet.

    Returns how many grades it has, and the rows that give none.
    """
    access.require(Role.TEACHER, teacher, assignment.course)
    version = assignment.current_criteria()
    if version.criteria.oral:
        raise ValidationError(_("Oral work is judged on criteria, and trains no model."))
    grades, left_out = read_grades(file, version.scheme)
    batch = staging.open_import(teacher, assignment, past=True)
    batch.grades = [asdict(grade) for grade in grades]
    batch.save(update_fields=["grades"])
    # The teacher sees the new pairs before anything more is imported.
    entries_of(batch).filter(state=State.QUEUED).update(state=State.NEW)
    return len(grades), left_out


def overview(teacher: User, assignment: Assignment) -> Overview | None:
    batch = staging.current_import(teacher, assignment, past=True)
    if batch is None:
        return None
    entries = _recordings(batch)
    grade_of = pair_up(entries, _grades(batch))
    paired = {grade.file for grade in grade_of.values()}
    new = [entry for entry in entries if entry.state == State.NEW]
    states = Counter(entry.state for entry in entries)
    corrections, disputed = _corrections(teacher, assignment, entries, grade_of)
    return Overview(
        expires_at=batch.expires_at,
        grades=len(batch.grades),
        unfinished=list(StagedFile.objects.filter(batch=batch, listed=False)),
        ready=[(entry, grade_of[entry.pk]) for entry in new if entry.pk in grade_of],
        corrections=corrections,
        queued=states[State.QUEUED],
        done=states[State.HANDED_IN] + states[State.ALREADY_THERE],
        refused=list(entries_of(batch).filter(state=State.REFUSED).order_by("name", "pk")),
        without_grade=[entry for entry in new if entry.pk not in grade_of] + disputed,
        without_video=[grade for grade in _grades(batch) if grade.file not in paired],
    )


def go_on(teacher: User, assignment: Assignment) -> None:
    """Queue each video that has its row."""
    if (shown := overview(teacher, assignment)) and shown.ready:
        ready = ImportEntry.objects.filter(pk__in=[entry.pk for entry, _grade in shown.ready])
        ready.filter(state=State.NEW).update(state=State.QUEUED)
        audit.record(teacher, "imported_past_videos", assignment)


@transaction.atomic
def correct(teacher: User, assignment: Assignment) -> int:
    """Give the imported videos what the sheet now says. Returns how many changed."""
    if not ((shown := overview(teacher, assignment)) and shown.corrections):
        return 0
    for video, grade in shown.corrections:
        past_videos.grade_again(video, grade)
    audit.record(teacher, "imported_past_videos", assignment)
    return len(shown.corrections)


def import_some(teacher: User, assignment: Assignment, seconds: float) -> int:
    """As `handing_in.keep_some`."""
    if (batch := staging.current_import(teacher, assignment, past=True)) is None:
        return 0
    grade_of = pair_up(_recordings(batch), _grades(batch))

    def keep(
        entry: ImportEntry, file: TemporaryUploadedFile, sha256: str
    ) -> tuple[Submission, bool]:
        if entry.pk not in grade_of:
            raise ValidationError(_("Another file now fits the same row of the sheet."))
        return past_videos.keep(teacher, assignment, file, sha256, grade_of[entry.pk])

    return handing_in.keep_some(batch, seconds, keep)


def pair_up(entries: Iterable[ImportEntry], grades: Iterable[PastGrade]) -> dict[int, PastGrade]:
    """By the entry's key. A row may leave out folders and the extension. In doubt, no pair."""
    by_name = defaultdict(set)
    by_whole_path = defaultdict(set)
    for entry in entries:
        by_whole_path[path_key(entry.name)].add(entry.pk)
        for ending in _endings(entry.name):
            by_name[ending].add(entry.pk)
            by_name[EXTENSION.sub("", ending)].add(entry.pk)
    claims = defaultdict(list)
    for grade in grades:
        # The sheet may name folders that were not sent.
        sent_bare = (by_whole_path[each] for each in _endings(grade.file) if each in by_whole_path)
        fitting = by_name.get(path_key(grade.file)) or next(sent_bare, set())
        if len(fitting) == 1:
            claims[min(fitting)].append(grade)
    return {key: rows[0] for key, rows in claims.items() if len(rows) == 1}


def _corrections(
    teacher: User,
    assignment: Assignment,
    entries: Iterable[ImportEntry],
    grade_of: Mapping[int, PastGrade],
) -> tuple[list[tuple[PastVideo, PastGrade]], list[ImportEntry]]:
    """Also the entries of a video that came under several names, whose rows disagree."""
    copies = defaultdict(list)
    for entry in entries:
        if entry.submission_id and entry.pk in grade_of:
            copies[entry.submission_id].append(entry)
    corrections, disputed = [], []
    for video in past_videos.past_videos_of(teacher, assignment).filter(submission__in=copies):
        first, *others = (grade_of[entry.pk] for entry in copies[video.submission.pk])
        if any(other.said != first.said for other in others):
            disputed += copies[video.submission.pk]
        elif not past_videos.has_grade(video, first):
            corrections.append((video, first))
    return corrections, disputed


def _endings(path: str) -> list[str]:
    parts = path_key(path).split("/")
    return ["/".join(parts[first:]) for first in range(len(parts))]


def _recordings(batch: Import) -> list[ImportEntry]:
    entries = entries_of(batch).exclude(state__in=[State.SKIPPED, State.REFUSED])
    return list(entries.order_by("name", "pk"))


def _grades(batch: Import) -> list[PastGrade]:
    return [PastGrade(**grade) for grade in batch.grades]
