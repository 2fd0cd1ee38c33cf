"""The teacher sees how the files were matched to students, changes that, and goes on."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import Assignment, Course, Import, ImportEntry, StagedFile, Submission
from cies_app.models.submissions import HANDED_IN
from cies_app.services import access
from cies_app.services.imports.matching import Match, Matcher, Note, students_of
from cies_app.services.imports.staging import current_import
from cies_app.services.queues.missing import absent_from
from cies_app.services.shared.names import searchable_name

State = ImportEntry.State

# In place of a student's key.
SKIP, RECONSIDER = "-", "?"
MAX_SUGGESTIONS = 10
MAX_NAMED_WITHOUT_FILE = 200


@dataclass(frozen=True)
class Overview:
    expires_at: datetime
    by_state: Mapping[str, list[ImportEntry]]
    unfinished: list[StagedFile]
    # The keys of the matched students who have a hand-in, to which a file would add an attempt.
    with_hand_in: set[object]
    # How many students have neither a hand-in nor a file on its way to be one.
    without_file: int
    # Empty if they are very many, or if names are hidden, as in the list of who has not handed in.
    named_without_file: list[User]
    last_entry: int


def entries_of(batch: Import | None) -> QuerySet[ImportEntry]:
    return ImportEntry.objects.filter(staged__batch=batch).select_related("staged", "student")


def overview(teacher: User, assignment: Assignment) -> Overview | None:
    """Matches are stored when first shown, so that what goes on is what the teacher saw."""
    batch = current_import(teacher, assignment)
    if batch is None:
        return None
    _match_new(batch, assignment.course)
    entries = list(entries_of(batch).order_by("name", "pk"))
    by_state = defaultdict(list)
    for entry in entries:
        by_state[entry.state].append(entry)
    owners = _owners_to_be(batch)
    absent = absent_from(teacher, assignment).exclude(pk__in=owners)
    without_file = absent.count()
    named = 0 < without_file <= MAX_NAMED_WITHOUT_FILE and not assignment.anonymous
    return Overview(
        expires_at=batch.expires_at,
        by_state=dict(by_state),
        unfinished=list(StagedFile.objects.filter(batch=batch, listed=False)),
        with_hand_in=set(_with_hand_in(assignment, batch)),
        without_file=without_file,
        named_without_file=sorted(absent, key=searchable_name) if named else [],
        last_entry=max((entry.pk for entry in entries), default=0),
    )


def with_suggestions(
    teacher: User, course: Course, entries: Iterable[ImportEntry]
) -> list[tuple[ImportEntry, list[User]]]:
    """Without anyone who has since left the course."""
    keys = {entry: entry.suggestions or [] for entry in entries}
    suggested = access.students_of(teacher, course).filter(pk__in=set().union(*keys.values()))
    users = {str(user.pk): user for user in suggested}
    return [(entry, [users[key] for key in own if key in users]) for entry, own in keys.items()]


@transaction.atomic
def choose(teacher: User, assignment: Assignment, choices: Mapping[int, str]) -> None:
    """For each entry's key: a student's key, `SKIP`, or `RECONSIDER` to be asked again."""
    entries = _open_entries(teacher, assignment)
    for key, choice in choices.items():
        entry = entries.filter(pk=key)
        if choice in (SKIP, RECONSIDER):
            state = State.SKIPPED if choice == SKIP else State.UNDECIDED
            entry.update(state=state, student=None, note="")
            continue
        try:
            student = access.student_for(teacher, assignment.course, choice)
        except Http404:
            cause = _("Nothing was saved: a chosen student is not in this course.")
            raise ValidationError(cause) from None
        entry.update(state=State.MATCHED, student=student, note=Note.CHOSEN)


def search(teacher: User, assignment: Assignment, typed: Mapping[int, str]) -> dict[int, Match]:
    """By the entry's key. A whole name chooses its student. Returns the searches that did not."""
    entries = _open_entries(teacher, assignment)
    if not typed:
        return {}
    students = students_of(assignment.course)
    matcher = Matcher.of(students.values(), assignment.course)
    matches = {key: matcher.search(text) for key, text in typed.items()}
    choose(teacher, assignment, {key: m.student for key, m in matches.items() if m.student})
    unsettled = {key: match for key, match in matches.items() if not match.student}
    for key, match in unsettled.items():
        if match.candidates:
            entries.filter(pk=key).update(
                note=match.note, suggestions=_suggestions(match, students)
            )
    return unsettled


def go_on(
    teacher: User, assignment: Assignment, last_seen: int, just_chosen: Collection[int] = ()
) -> int:
    """Queue the matched files, but none that came after the teacher's page was made.

    A file just given to a student with a hand-in waits, since that page had no warning for it.
    Returns how many do.
    """
    batch = current_import(teacher, assignment)
    matched = entries_of(batch).filter(state=State.MATCHED, pk__lte=last_seen)
    unwarned = Q(pk__in=just_chosen, student__in=_with_hand_in(assignment, batch))
    matched.exclude(unwarned).update(state=State.QUEUED)
    return matched.count()


def _with_hand_in(assignment: Assignment, batch: Import | None) -> QuerySet[Any]:
    theirs = Submission.objects.filter(HANDED_IN, assignment=assignment, withdrawn=False)
    return theirs.filter(student__in=_owners_to_be(batch)).values_list("student", flat=True)


def _path_of(entry: ImportEntry) -> str:
    return entry.name if entry.member is None else f"{entry.staged.name}/{entry.name}"


def _open_entries(teacher: User, assignment: Assignment) -> QuerySet[ImportEntry]:
    return entries_of(current_import(teacher, assignment)).filter(state__in=ImportEntry.OPEN)


def _owners_to_be(batch: Import | None) -> QuerySet[Any]:
    on_their_way = entries_of(batch).filter(state__in=[State.MATCHED, State.QUEUED])
    return on_their_way.values_list("student", flat=True)


def _suggestions(match: Match, students: Mapping[str, User]) -> list[str]:
    by_name = sorted(match.candidates, key=lambda key: (searchable_name(students[key]), key))
    return by_name[:MAX_SUGGESTIONS]


def _match_new(batch: Import, course: Course) -> None:
    """A document that the teacher takes after all gets its suggestions here too."""
    open_states = [State.NEW, State.UNDECIDED]
    unsearched = entries_of(batch).filter(state__in=open_states, suggestions__isnull=True)
    if not (entries := list(unsearched)):
        return
    students = students_of(course)
    matcher = Matcher.of(students.values(), course)
    matches = dict(zip(entries, matcher.match_all([*map(_path_of, entries)]), strict=True))
    files = Counter(match.student for entry, match in matches.items() if entry.state == State.NEW)
    files.update(map(str, _owners_to_be(batch)))
    changes: dict[int, dict[str, Any]] = {}
    for entry, match in matches.items():
        changes[entry.pk] = {"suggestions": _suggestions(match, students)}
        # A second take, or the file of a namesake who is not in this course.
        if match.student and files[match.student] > 1:
            match = Match(Note.SEVERAL_FILES)
        if entry.state == State.NEW:
            changes[entry.pk] |= {
                "state": State.MATCHED if match.student else State.UNDECIDED,
                "student": students.get(match.student or ""),
                "note": match.note,
            }
    with transaction.atomic():
        for key, fields in changes.items():
            unsearched.filter(pk=key).update(**fields)
