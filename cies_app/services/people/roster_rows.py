"""Whom one row of a roster names. A cell that cannot be used does not block one that can."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.models.people.roster import MAX_STUDENT_ID_LENGTH
from cies_app.services.enrolment.class_list import SIGN_IN_NAME, Person, checked_login
from cies_app.services.shared.text import searchable
from grading.tables.cells import ROUNDED
from grading.tables.sheets import Row
from grading.tables.vocabulary import is_missing

# In the order in which they become a new account's sign-in name.
LOGINS = ("login", "email", "student_id")
STAFF = re.compile(r"teacher|instructor|lecturer|tutor|assistant|observer|^ta$|教师|老师|助教")
STAFF_LABEL = re.compile(rf"(任课|授课)?({STAFF.pattern})('?s)? ?(e-?mail|name|邮箱)?|.*:")
# The sign-in names of Canvas's Test Student and of Blackboard's student preview.
TEST_STUDENT = re.compile(r"[0-9a-f]{40}|.+_previewuser")
HAN = re.compile(r"[\u3400-\u9fff]+")
# Invisible, but part of how Persian and Indian names are spelt.
JOINERS = "\u200c\u200d"


@dataclass(frozen=True)
class Entry:
    number: int
    person: Person
    # Each that the row gives, with `person.login` first.
    logins: tuple[str, ...]
    # Why each cell that was passed over is of no use.
    notes: tuple[str, ...] = ()


def tidy(cell: str) -> str:
    """NFKC also turns full-width letters and digits into the plain ones."""
    words = unicodedata.normalize("NFKC", cell).split()
    return "".join(c for c in " ".join(words) if c.isprintable() or c in JOINERS).strip()


def is_staff_line(cells: Sequence[str]) -> bool:
    """Such as “Teacher email:” before an address."""
    filled = [cell for cell in cells if cell]
    return len(filled) == 2 and bool(STAFF_LABEL.fullmatch(searchable(filled[0])))


def entry_of(row: Row, cells: Mapping[str, list[str]], shared: Collection[str]) -> Entry:
    """`shared` are the cells, in lower case, that stand beside several people."""
    first = {kind: next(filter(None, each), "") for kind, each in cells.items()}
    if STAFF.search(searchable(first.get("role", ""))) or is_staff_line(row.cells):
        raise ValidationError(_("Their role is not a student's."))
    if TEST_STUDENT.fullmatch(first.get("login", "")):
        raise ValidationError(_("It is the LMS's test student."))
    offered = [(kind, cell) for kind in LOGINS for cell in cells.get(kind, ())]
    usable, notes = [], []
    for kind, cell in offered:
        try:
            if not is_missing(cell.removeprefix("#")):
                usable.append((kind, cell, _read(kind, cell)))
        except ValidationError as refusal:
            notes.append(refusal.messages[0])
    alone = all(cell.lower() in shared for _kind, cell, _value in usable)
    given: dict[str, str] = {}
    for kind, cell, value in usable:
        if alone or cell.lower() not in shared:
            given.setdefault(kind, value)
        else:
            notes.append(_("“%(cell)s” is given for several people.") % {"cell": cell})
    if not given:
        raise ValidationError(notes or _("It has no email address or sign-in name."))
    student_id = given.pop("student_id", "")
    # Beside a better name, an ID such as 2024/017 need not be one to sign in with.
    if not given or SIGN_IN_NAME.fullmatch(student_id):
        given["student_id"] = checked_login(student_id.lower(), student_id)
    logins = tuple(dict.fromkeys(given.values()))
    person = Person(logins[0], *_names(first), given.get("email", ""), student_id)
    return Entry(row.number, person, logins, tuple(notes))


def _read(kind: str, cell: str) -> str:
    # Spreadsheets put an apostrophe before a number that is text, and ".0" after one that is not.
    # Brightspace puts "#" before each ID and sign-in name.
    text = re.sub(r"^(\d+)\.0+$", r"\1", cell.strip("'<>").removeprefix("#"))
    if ROUNDED.fullmatch(text):
        rounded = _("A spreadsheet has rounded “%(cell)s”. Format the column as text.")
        raise ValidationError(rounded % {"cell": cell})
    if kind != "student_id":
        login = text.lower().removeprefix("mailto:")
        return checked_login(login, cell, address_only=kind == "email")
    if len(text) > MAX_STUDENT_ID_LENGTH:
        raise ValidationError(_("Its student ID is too long."))
    return text


def _names(cells: dict[str, str]) -> tuple[str, str]:
    """The whole name, and the family name where that is known and comes last."""
    given, family, name = (cells.get(kind, "") for kind in ("given", "family", "name"))
    if given and not family and name != given and given not in name.replace(",", " ").split():
        # Beside "Vorname" or "Prénom", "Name" or "Nom" is the family name.
        family = name
    elif not given and family and family not in name:
        given = name
    elif not (given and family) and name:
        if name.count(",") != 1:
            return name, ""
        family, given = (part.strip() for part in name.split(","))
    if HAN.fullmatch(family + given):
        return family + given, ""
    return f"{given} {family}".strip(), family
