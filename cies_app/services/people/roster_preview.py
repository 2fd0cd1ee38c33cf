"""Whom a roster file would add to a course."""

from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Course
from cies_app.services import access
from cies_app.services.enrolment.class_list import Person
from cies_app.services.enrolment.courses import roster
from cies_app.services.people import accounts, leading_zeros
from cies_app.services.people.roster_rows import Entry
from cies_app.services.people.roster_sheet import read_roster
from grading.tables.sheets import LeftOut, by_row


@dataclass(frozen=True)
class Line:
    person: Person
    account: User | None
    enrolled: bool
    # Why each cell of their row that was passed over is of no use.
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Preview:
    lines: list[Line]
    left_out: list[LeftOut]

    @property
    def enrolled(self) -> int:
        return sum(line.enrolled for line in self.lines)

    @property
    def joining(self) -> int:
        return len(self.lines) - self.enrolled

    @property
    def unknown(self) -> int:
        return sum(line.account is None for line in self.lines)

    @property
    def with_notes(self) -> list[Line]:
        return [line for line in self.lines if line.notes]

    @property
    def has_student_ids(self) -> bool:
        return any(line.person.student_id for line in self.lines)


def preview_roster(teacher: User, course: Course, file: "File[Any]") -> Preview:
    """Changes nothing. `people.enrol_people` takes the person of each line."""
    access.require(Role.TEACHER, teacher, course)
    members = roster().students_in(course.key) | roster().teachers_in(course.key)
    entries, left_out = read_roster(file)
    enrolled = set(members.values_list("pk", flat=True))
    listed = {login for entry in entries for login in entry.logins}
    lines = []
    for entry in entries:
        try:
            person, account = _identify(entry, listed, enrolled)
            is_enrolled = account is not None and account.pk in enrolled
            lines.append(Line(person, account, is_enrolled, entry.notes))
        except ValidationError as refusal:
            text = entry.person.name or entry.person.login
            left_out.append(LeftOut(entry.number, text, refusal.messages[0]))
    return Preview(lines, by_row(left_out))


def _identify(entry: Entry, listed: set[str], enrolled: set[Any]) -> tuple[Person, User | None]:
    """By any of the row's names for them, so that nobody gets a second account."""
    known = {user: login for login in entry.logins[::-1] if (user := accounts.account_of(login))}
    known = known or leading_zeros.accounts_like(entry.person, listed, enrolled)
    if len(known) > 1:
        raise ValidationError(_("It names two different accounts."))
    for account, login in known.items():
        return replace(entry.person, login=login), account
    accounts.unsaved_account(entry.person)
    return entry.person, None
