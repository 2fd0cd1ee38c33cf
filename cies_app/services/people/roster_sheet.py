"""Reading a roster from a CSV or xlsx file, as school offices and other systems write them."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from cies_app.i18n.engine_messages import translated
from cies_app.models.people.roster import MAX_STUDENT_ID_LENGTH
from cies_app.services.enrolment.class_list import (
    ADDRESS,
    SIGN_IN_NAME,
    Person,
    check_size,
    checked_login,
)
from cies_app.services.shared.text import searchable
from grading.errors import BadInput
from grading.tables.sheets import Reading, best_header, readings_of, top_rows

MAX_MEGABYTES = 2
MAX_ROWS = 20_000
# Each is matched against a whole heading without case, accents, spaces and punctuation.
HEADINGS = {
    "login": r"username|(sis)?login(id|name)?|signinname|signsinas|netid|用户名|账号|帐号|登录名",
    "email": r"(student|school)?e?mail(add?resse?)?|courriel|correo|(电子)?(邮箱|邮件)(地址)?",
    "number": r"student(id|number|no)|idnumber|sisuserid|matrikelnummer|matricule|学号|學號",
    "given": r"(first|given|fore)names?|first|vorname|prenom|名",
    "family": r"(last|family|sur)name|last|nachname|nomdefamille|apellidos?|姓氏?",
    "name": r"(student|full|display)?name|student|nom|nombre|(学生)?(姓名|名字)",
    "role": r"role|角色|身份",
}
# In the order in which they become a new account's sign-in name.
LOGINS = ("login", "email", "number")
STAFF = re.compile(r"teacher|instructor|lecturer|tutor|assistant|observer|^ta$|教师|老师|助教")
HAN = re.compile(r"[\u3400-\u9fff]+")
# Invisible, but part of how Persian and Indian names are spelt.
JOINERS = "\u200c\u200d"
ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+")

Columns = dict[str, int]


@dataclass(frozen=True)
class Entry:
    number: int
    person: Person
    # Each that the row gives, with `person.login` first.
    logins: tuple[str, ...]


@dataclass(frozen=True)
class LeftOut:
    number: int
    text: str
    cause: str


def read_roster(file: "File[Any]") -> tuple[list[Entry], list[LeftOut]]:
    """Each person once. A row that names nobody clearly is left out, with the cause."""
    try:
        reading, above, columns = _find_table(_readings(file))
        rows = list(islice(enumerate(reading.records(), 1), MAX_ROWS + 1))
    except BadInput as error:
        raise ValidationError(translated(error.cause)) from error
    except csv.Error as error:
        raise ValidationError(_("This is not a table. Save it as CSV or xlsx.")) from error
    if len(rows) > MAX_ROWS:
        raise ValidationError(_("The file has more than %(most)d rows.") % {"most": MAX_ROWS})
    entries, left_out = [], []
    first_with: dict[str, Entry] = {}
    width = len(rows[above - 1][1]) if above and reading.separator else None
    for number, cells in rows[above:]:
        if not any(cells) or _columns(cells) == columns:
            continue
        try:
            if width and any(cells[width:]):
                raise ValidationError(_("It has more cells than the header."))
            entry = _entry(number, {k: cells[at] for k, at in columns.items() if at < len(cells)})
            earlier = next(filter(None, map(first_with.get, entry.logins)), None)
            if earlier is None:
                entries.append(entry)
                first_with |= dict.fromkeys(entry.logins, entry)
            elif earlier.person != entry.person:
                twice = _("Row %(number)d has the same address or sign-in name.")
                raise ValidationError(twice % {"number": earlier.number})
        except ValidationError as refusal:
            left_out.append(
                LeftOut(number, ", ".join(filter(None, cells))[:80], refusal.messages[0])
            )
    check_size(len(entries) or min(len(left_out), 1))
    return entries, left_out


def refuse_if_too_large(size: int) -> None:
    if size > MAX_MEGABYTES * 1024**2:
        refusal = _("A roster can be %(most)d MB at most.") % {"most": MAX_MEGABYTES}
        raise ValidationError(refusal, code="too_large")


def _readings(file: "File[Any]") -> list[Reading]:
    refuse_if_too_large(file.size)
    with TemporaryDirectory() as folder:
        (path := Path(folder, "roster")).write_bytes(file.read())
        return readings_of(path)


def _records(reading: Reading) -> Iterator[list[str]]:
    for cells in reading.records():
        yield [_tidy(cell) for cell in cells]


def _tidy(cell: str) -> str:
    """NFKC also turns full-width letters and digits into the plain ones."""
    words = unicodedata.normalize("NFKC", cell).split()
    return "".join(c for c in " ".join(words) if c.isprintable() or c in JOINERS).strip()


def _columns(cells: list[str]) -> Columns:
    columns: Columns = {}
    for at, cell in enumerate(cells):
        heading = re.sub(r"\(.*\)|[\W_]", "", searchable(cell[:100]))
        for kind, pattern in HEADINGS.items():
            if re.fullmatch(pattern, heading):
                columns.setdefault(kind, at)
    return columns


def _rank(cells: list[str]) -> int:
    columns = _columns(cells)
    return 0 if columns.keys().isdisjoint(LOGINS) else len(columns)


def _find_table(readings: list[Reading]) -> tuple[Reading, int, Columns]:
    """The way to read the file, how many rows come before the people, and their columns."""
    top = top_rows([replace(each, records=partial(_records, each)) for each in readings])
    if header := best_header("roster", top, _rank):
        return header.reading, header.number, _columns(header.cells)
    # An address speaks for itself. Without a heading, only a lone other cell is surely a name.
    for reading, number, cells in top:
        if found := [at for at, cell in enumerate(cells) if ADDRESS.fullmatch(cell)]:
            named = (_columns(c) for r, n, c in top if r is reading and n < number)
            above = next(filter(None, named), {})
            others = [at for at, cell in enumerate(cells) if cell and at != found[0]]
            lone = {"name": others[0]} if len(others) == 1 and not above else {}
            return reading, number - 1, {**above, **lone, "email": found[0]}
    raise ValidationError(
        _("No column is headed Email, Username or Student ID. Add that heading above one.")
    )


def _entry(number: int, cells: dict[str, str]) -> Entry:
    if STAFF.search(searchable(cells.get("role", ""))):
        raise ValidationError(_("Their role is not a student's."))
    student_id = _unformatted(cells.get("number", ""))
    if len(student_id) > MAX_STUDENT_ID_LENGTH:
        raise ValidationError(_("Its student ID is too long."))
    given = {kind: _login(kind, cells[kind]) for kind in ("login", "email") if cells.get(kind)}
    # Beside a better name, an ID such as 2024/017 need not be one to sign in with.
    if student_id and (not given or SIGN_IN_NAME.fullmatch(student_id)):
        given["number"] = _login("number", student_id)
    if not given:
        raise ValidationError(_("It has no email address or sign-in name."))
    logins = tuple(dict.fromkeys(given.values()))
    person = Person(logins[0], *_names(cells), given.get("email", ""), student_id)
    return Entry(number, person, logins)


def _unformatted(cell: str) -> str:
    # Spreadsheets put an apostrophe before a number that is text, and ".0" after one that is not.
    text = re.sub(r"^(\d+)\.0$", r"\1", cell.strip("'<>"))
    if ROUNDED.fullmatch(text.lower()):
        rounded = _("A spreadsheet has rounded “%(cell)s”. Format the column as text.")
        raise ValidationError(rounded % {"cell": cell})
    return text


def _login(kind: str, cell: str) -> str:
    login = _unformatted(cell.lower().removeprefix("mailto:"))
    return checked_login(login, cell, address_only=kind == "email")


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
