"""The teacher sees how the files were matched to students, changes that, and goes on."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Assignment, Import, ImportEntry, StagedFile, Submission
from cies_app.models.submissions import HANDED_IN
from cies_app.services.imports.matching import Match, Matcher, Note, students_of
from cies_app.services.imports.staging import current_import

State = ImportEntry.State

# In place of a student's key.
SKIP, RECONSIDER = "-", "?"
MOST_SUGGESTIONS = 10


@dataclass(frozen=True)
class Overview:
    expires_at: datetime
    students: list[User]
    by_state: Mapping[str, list[ImportEntry]]
    unfinished: list[StagedFile]
    # The keys of the students who have a hand-in, to which a file would add an attempt.
    with_hand_in: set[object]
    without_file: list[User]
    last_entry: int
    matcher: Matcher

    def suggestions_for(self, entry: ImportEntry) -> list[User]:
        keys = self.matcher.match(_path_of(entry)).candidates
        return [user for user in self.students if str(user.pk) in keys][:MOST_SUGGESTIONS]


def entries_of(batch: Import | None) -> QuerySet[ImportEntry]:
    return ImportEntry.objects.filter(staged__batch=batch).select_related("staged", "student")


def overview(teacher: User, assignment: Assignment) -> Overview | None:
    """Matches are stored when first shown, so that what goes on is what the teacher saw."""
    batch = current_import(teacher, assignment)
    if batch is None:
        return None
    students = students_of(assignment.course)
    matcher = Matcher.of(students.values())
    _match_new(batch, students, matcher)
    entries = list(entries_of(batch).order_by("name", "pk"))
    by_state = defaultdict(list)
    for entry in entries:
        by_state[entry.state].append(entry)
    submissions = Submission.objects.filter(HANDED_IN, assignment=assignment)
    with_hand_in = set(submissions.values_list("student", flat=True))
    served = with_hand_in | {each.student_id for each in entries if each.state != State.REFUSED}
    adapter = get_adapter()
    in_order = sorted(students.values(), key=lambda user: adapter.name_of(user).casefold())
    return Overview(
        expires_at=batch.expires_at,
        students=in_order,
        by_state=dict(by_state),
        unfinished=list(StagedFile.objects.filter(batch=batch, listed=False)),
        with_hand_in=with_hand_in,
        without_file=[user for user in in_order if user.pk not in served],
        last_entry=max((entry.pk for entry in entries), default=0),
        matcher=matcher,
    )


@transaction.atomic
def choose(teacher: User, assignment: Assignment, choices: Mapping[int, str]) -> None:
    """For each entry's key: a student's key, `SKIP`, or `RECONSIDER` to be asked again."""
    entries = entries_of(current_import(teacher, assignment)).filter(state__in=ImportEntry.OPEN)
    students = students_of(assignment.course)
    for key, choice in choices.items():
        entry = entries.filter(pk=key)
        if choice in (SKIP, RECONSIDER):
            state = State.SKIPPED if choice == SKIP else State.UNDECIDED
            entry.update(state=state, student=None, note="")
        elif choice in students:
            entry.update(state=State.MATCHED, student=students[choice], note=Note.CHOSEN)
        else:
            raise ValidationError(_("Nothing was saved: a chosen student is not in this course."))


def go_on(teacher: User, assignment: Assignment, last_seen: int) -> None:
    """Queue the matched files, but none that came after the teacher's page was made."""
    entries = entries_of(current_import(teacher, assignment))
    entries.filter(state=State.MATCHED, pk__lte=last_seen).update(state=State.QUEUED)


def _path_of(entry: ImportEntry) -> str:
    return entry.name if entry.member is None else f"{entry.staged.name}/{entry.name}"


def _match_new(batch: Import, students: Mapping[str, User], matcher: Matcher) -> None:
    new = entries_of(batch).filter(state=State.NEW)
    matches = {entry.pk: matcher.match(_path_of(entry)) for entry in new}
    if not matches:
        return
    earlier = entries_of(batch).filter(state__in=[State.MATCHED, State.QUEUED])
    files = Counter(match.student for match in matches.values())
    files.update(str(key) for key in earlier.values_list("student", flat=True))
    with transaction.atomic():
        for key, match in matches.items():
            # A second take, or the file of a namesake who is not in this course.
            if match.student and files[match.student] > 1:
                match = Match(Note.SEVERAL_FILES)
            new.filter(pk=key).update(
                state=State.MATCHED if match.student else State.UNDECIDED,
                student=students.get(match.student or ""),
                note=match.note,
            )
