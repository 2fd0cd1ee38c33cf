"""Tables as people save them: any separator, a title above the header, empty rows."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from grading.errors import BadInput

SEPARATORS = ",;\t|"
# What spreadsheets write in Western and Chinese locales.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
MOST_BYTES = 200 * 1024**2
MOST_ROWS_ABOVE_HEADER = 50


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows. Cells are stripped, one for each column."""

    number: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[Row]

    def column(self, name: str) -> int:
        return [heading(cell) for cell in self.header].index(heading(name))


def heading(name: str) -> str:
    """A column's name without what people vary in it."""
    return " ".join(name.replace("_", " ").casefold().split())


def read_sheet(path: str | PathLike[str], required: Sequence[str]) -> Sheet:
    """The header is the first row that names each required column."""
    text = _read_text(path)
    try:
        separator, number, header = _find_header(path, text, required)
        rows = []
        for at, cells in enumerate(_records(text, separator), 1):
            if at <= number or not any(cells) or cells == header:
                continue
            if any(cells[len(header) :]):
                cause = f"Row {at} has more cells than the header. Quote any with “{separator}”."
                raise BadInput(path, cause)
            rows.append(Row(at, (cells + [""] * len(header))[: len(header)]))
    except csv.Error as error:
        raise BadInput(path, f"This is not a table in CSV form ({error}).") from error
    return Sheet(header, rows)


def _read_text(path: str | PathLike[str]) -> str:
    try:
        if Path(path).stat().st_size > MOST_BYTES:
            raise BadInput(path, f"The table is over the limit of {MOST_BYTES // 1024**2} MB.")
        decoded = from_bytes(Path(path).read_bytes(), cp_isolation=ENCODINGS).best()
    except OSError as error:
        raise BadInput(path, f"{error.strerror}.") from error
    if decoded is None:
        raise BadInput(path, "This is not a text table. Save it as CSV (UTF-8).")
    return str(decoded)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    return ([cell.strip() for cell in record] for record in reader)


def _find_header(
    path: str | PathLike[str], text: str, required: Sequence[str]
) -> tuple[str, int, list[str]]:
    def found(cells: list[str]) -> list[str]:
        headings = [heading(cell) for cell in cells]
        return [name for name in required if heading(name) in headings]

    candidates = [
        (separator, number, cells)
        for separator in SEPARATORS
        for number, cells in enumerate(islice(_records(text, separator), MOST_ROWS_ABOVE_HEADER), 1)
    ]
    best = max(candidates, key=lambda candidate: len(found(candidate[2])), default=(",", 0, []))
    if missing := [name for name in required if name not in found(best[2])]:
        raise BadInput(path, f"No header row has the column {', '.join(missing)}.")
    for name in required:
        if [heading(cell) for cell in best[2]].count(heading(name)) > 1:
            raise BadInput(path, f"Row {best[1]} has two columns named {name}.")
    return best
