"""Reading a class list as it is pasted from a spreadsheet, a mail program or a note."""

import re
import unicodedata
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from grading.tables.vocabulary import meaning

MAX_PEOPLE = 1000
LONGEST_LINE = 50_000
SEPARATORS = re.compile(r"[,;\t|、]")
# A separator inside quotes belongs to a name, as in "Lovelace, Ada" <ada@example.edu>.
PIECES = re.compile(r'(?:"[^"]*"|[^,;\t|、])+')
# Which of two people with one sign-in name is meant, on a site with a directory.
SOURCE = "(?:local:|directory:)?"
ADDRESS = re.compile(SOURCE + r"\w[\w.+'-]{0,63}@[\w-]+(?:\.[\w-]+)+")
SIGN_IN_NAME = re.compile(SOURCE + r"[\w.+-]+", re.ASCII)
HEADINGS = ("login", "email", "student_id", "serial", "given", "family", "name")


@dataclass(frozen=True)
class Person:
    # An email address or a sign-in name, in lower case.
    login: str
    name: str = ""
    # Where a sheet has columns for them. `name` ends with the family name.
    family_name: str = ""
    email: str = ""
    student_id: str = ""


def read_class_list(text: str) -> list[Person]:
    """Each person once, in order. A line that could mean two things is an error, not a guess."""
    # NFKC turns full-width commas and digits, and no-break spaces, into the plain ones.
    lines = unicodedata.normalize("NFKC", text).replace("\ufeff", "").splitlines()
    people: dict[str, Person] = {}
    errors = []
    for number, line in enumerate(lines, start=1):
        if len(line) > LONGEST_LINE:
            raise ValidationError(
                _("Line %(number)d is too long. Put each person on a line of their own."),
                params={"number": number},
            )
        cells = _cells(line)
        if not cells or (not people and _is_heading(cells)):
            continue
        found = _with_addresses(line) if "@" in line else _with_sign_in_names(cells)
        if not found:
            message = _("Line %(number)d has no clear email address or sign-in name: “%(line)s”")
            errors.append(message % {"number": number, "line": line.strip()[:80]})
        for person in found:
            people.setdefault(person.login, person)
    if errors:
        raise ValidationError(errors[:10])
    check_size(len(people))
    return list(people.values())


def checked_login(login: str, typed: str, *, address_only: bool = False) -> str:
    if not (ADDRESS.fullmatch(login) or (not address_only and SIGN_IN_NAME.fullmatch(login))):
        unclear = _("“%(cell)s” is not an email address or a sign-in name.")
        raise ValidationError(unclear % {"cell": typed[:80]})
    return login


def check_size(people: int) -> None:
    if not people:
        raise ValidationError(_("The list has nobody in it."))
    if people > MAX_PEOPLE:
        raise ValidationError(_("Add at most %(most)d people at a time.") % {"most": MAX_PEOPLE})


def _cells(line: str) -> list[str]:
    cells = (" ".join(re.sub(r'["<>()]', " ", cell).split()) for cell in SEPARATORS.split(line))
    return [cell for cell in cells if cell]


def _is_heading(cells: list[str]) -> bool:
    # "student" alone may be somebody's sign-in name.
    return cells != ["student"] and all(meaning(cell) in HEADINGS for cell in cells)


def _with_addresses(line: str) -> list[Person]:
    addresses = ADDRESS.findall(line)
    if len(addresses) != line.count("@"):
        return []
    if len(addresses) == 1:
        # A number in a spreadsheet's row is no part of the name.
        words = [cell for cell in _cells(ADDRESS.sub(",", line)) if not re.search(r"\d", cell)]
        return [Person(addresses[0].lower(), " ".join(words))]
    people = []
    for piece in PIECES.findall(line):
        if piece.count("@") == 1:
            people += _with_addresses(piece)
        else:
            people += [Person(address.lower()) for address in ADDRESS.findall(piece)]
    return people


def _with_sign_in_names(cells: list[str]) -> list[Person]:
    def is_login(cell: str) -> bool:
        # Beside other cells, "Ada" is a name, while "ada" and "S1024" are sign-in names.
        is_name = len(cells) > 1 and cell.istitle() and not re.search(r"\d", cell)
        return bool(SIGN_IN_NAME.fullmatch(cell)) and not is_name

    logins = [cell for cell in cells if is_login(cell)]
    names = [cell for cell in cells if not is_login(cell)]
    if names and len(logins) != 1:
        return []
    return [Person(login.lower(), " ".join(names)) for login in logins]
