"""Reading a roster from a CSV or xlsx file, as school offices and other systems write them."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from cies_app.services.enrolment.class_list import ADDRESS, check_size
from cies_app.services.people.roster_rows import LOGINS, Entry, entry_of, is_staff_line, tidy
from cies_app.services.shared import sheets
from cies_app.services.shared.text import folded
from grading.tables.readings import readings_of
from grading.tables.sheets import LeftOut, Sheet, TopRow, best_header, by_row, sheet_under, top_rows
from grading.tables.vocabulary import meaning

MAX_MEGABYTES = 2
MAX_ROWS = 20_000
NAMES = ("given", "family", "name")

# For each kind of column, all that the header has.
Columns = dict[str, list[int]]


def read_roster(file: "File[Any]") -> tuple[list[Entry], list[LeftOut]]:
    """Each person once. A row that names nobody clearly is left out, with the cause."""
    refuse_if_too_large(file.size)
    with sheets.on_disk(file.read()) as path:
        header = _find_header(path)
        keys = _columns(header.cells)
        sheet = sheet_under(path, header, [keys[kind][0] for kind in LOGINS if kind in keys])
    if len(sheet.rows) > MAX_ROWS:
        raise ValidationError(_("The file has more than %(most)d rows.") % {"most": MAX_ROWS})
    rows = _cells_by_kind(sheet)
    shared = _shared(rows)
    entries, left_out = [], sheets.in_own_language(sheet.left_out)
    first_with: dict[str, Entry] = {}
    for row, cells in zip(sheet.rows, rows, strict=True):
        try:
            if _rank(row.cells) > 1:
                raise ValidationError(_("It holds headings."))
            entry = entry_of(row, cells, shared)
            earlier = next(filter(None, map(first_with.get, entry.logins)), None)
            if earlier is not None:
                twice = _("Row %(number)d has the same address or sign-in name.")
                raise ValidationError(twice % {"number": earlier.number})
            entries.append(entry)
            first_with |= dict.fromkeys(entry.logins, entry)
        except ValidationError as refusal:
            left_out.append(row.left_out(refusal.messages[0]))
    check_size(len(entries) or min(len(left_out), 1))
    return entries, by_row(left_out)


def refuse_if_too_large(size: int) -> None:
    if size > MAX_MEGABYTES * 1024**2:
        refusal = _("A roster can be %(most)d MB at most.") % {"most": MAX_MEGABYTES}
        raise ValidationError(refusal, code="too_large")


def _columns(cells: list[str]) -> Columns:
    columns = defaultdict(list)
    for at, cell in enumerate(cells):
        if (kind := meaning(cell)) in (*LOGINS, *NAMES, "role"):
            columns[kind].append(at)
    return dict(columns)


def _rank(cells: list[str]) -> int:
    """A line such as “Email:, office@example.edu” is no header."""
    columns = _columns(cells)
    if columns.keys().isdisjoint(LOGINS) or any(map(ADDRESS.fullmatch, cells)):
        return 0
    return len(columns)


def _find_header(path: Path) -> TopRow:
    top = top_rows(readings_of(path))
    if header := best_header(path, top, _rank):
        return header
    # An address speaks for itself. Without a heading, only a lone other cell is surely a name.
    for reading, number, cells, _inferred in top:
        found = [at for at, cell in enumerate(cells) if ADDRESS.fullmatch(tidy(cell))]
        if not found or is_staff_line(cells):
            continue
        own = [row for row in top if row.reading is reading]
        above = [row.cells for row in own if row.number < number and _columns(row.cells)]
        names = [*(above[-1] if above else ())]
        names += [""] * (max(len(row.cells) for row in own) - len(names))
        others = [at for at, cell in enumerate(cells) if cell and at != found[0]]
        if len(others) == 1 and not above:
            names[others[0]] = "name"
        names[found[0]] = "email"
        return TopRow(reading, number - 1, names, inferred=True)
    raise ValidationError(
        _("No column is headed Email, Username or Student ID. Add that heading above one.")
    )


def _cells_by_kind(sheet: Sheet) -> list[dict[str, list[str]]]:
    columns = _columns(sheet.header)
    return [
        {kind: [tidy(row.cells[at]) for at in places] for kind, places in columns.items()}
        for row in sheet.rows
    ]


def _shared(rows: list[dict[str, list[str]]]) -> set[str]:
    """What stands beside several names, such as “pending” or a parent's address."""
    owners = defaultdict(set)
    for cells in rows:
        name = tuple(folded(cell) for kind in NAMES for cell in cells.get(kind, ()))
        logins = tuple(cell.lower() for kind in LOGINS for cell in cells.get(kind, ()))
        for login in logins:
            owners[login].add(name if any(name) else logins)
    return {login for login, names in owners.items() if len(names) > 1}
