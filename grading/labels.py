"""The sheet of graded recordings that `cies train` reads."""

import os
import unicodedata
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from grading.errors import BadInput
from grading.sheets import read_sheet

COLUMNS = ("file", "student", "label")
LABELS = {
    **dict.fromkeys(("qualified", "pass", "yes", "true", "1", "合格"), True),
    **dict.fromkeys(("unqualified", "not qualified", "fail", "no", "false", "0", "不合格"), False),
}


@dataclass(frozen=True)
class Label:
    file: Path
    student: str
    qualified: bool


def read_labels(path: str | PathLike[str]) -> list[Label]:
    sheet = read_sheet(path, COLUMNS)
    columns = [sheet.column(name) for name in COLUMNS]
    labels: dict[Path, tuple[int, Label]] = {}
    for row in sheet.rows:
        file, student, grade = cells = [row.cells[column] for column in columns]
        if not all(cells):
            raise BadInput(path, f"Row {row.number} has no {COLUMNS[cells.index('')]}.")
        if (qualified := LABELS.get(_folded(grade))) is None:
            cause = f"Row {row.number}: the label {grade!r} is neither qualified nor unqualified."
            raise BadInput(path, cause)
        # One student under two spellings would land on both sides of a split.
        label = Label(recording_path(path, row.number, file), _folded(student), qualified)
        first, earlier = labels.setdefault(label.file.resolve(), (row.number, label))
        if (earlier.student, earlier.qualified) != (label.student, label.qualified):
            raise BadInput(path, f"Rows {first} and {row.number} disagree about {file!r}.")
    return [label for _, label in labels.values()]


def recording_path(sheet: str | PathLike[str], row: int, name: str) -> Path:
    """The file that a cell names, beside the sheet, as Windows or macOS may have spelt it."""
    for spelling in (name, name.replace("\\", "/")):
        for form in ("NFC", "NFD"):
            path = Path(sheet).parent / unicodedata.normalize(form, spelling)
            if os.path.isfile(path):  # noqa: PTH113 (a Path raises on a name that is too long)
                return path
    raise BadInput(sheet, f"Row {row} names {name!r}, and there is no such file.")


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
