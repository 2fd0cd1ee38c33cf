"""The sheet of graded recordings that `cies train` reads."""

import os
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from grading.errors import BadInput
from grading.tables.cells import folded
from grading.tables.graded_files import graded_files, names_a_student
from grading.tables.sheets import read_sheet
from grading.tables.vocabulary import VERDICTS, grade_key

COLUMNS = ("file", "student", "label")
MAX_LEVELS = 21
NEITHER = (
    "is neither qualified nor unqualified. For a scale, give --best-to-worst and --lowest-pass."
)


@dataclass(frozen=True)
class LabelScale:
    """Ordered labels, such as A to E. Letter case and spacing are ignored."""

    best_to_worst: tuple[str, ...]
    lowest_pass: str

    def __post_init__(self) -> None:
        listed = ", ".join(self.best_to_worst)
        if "" in self.levels or len(self.levels) < len(self.best_to_worst):
            raise ValueError(f"The scale {listed} has an empty or a repeated label.")
        if len(self.levels) > MAX_LEVELS:
            raise ValueError(f"A scale has at most {MAX_LEVELS} labels.")
        if grade_key(self.lowest_pass) not in self.levels:
            raise ValueError(f"The lowest pass, {self.lowest_pass}, is not one of {listed}.")
        if not self.pass_from:
            raise ValueError(f"With {self.lowest_pass} as the lowest pass, nothing would fail.")

    @property
    def levels(self) -> dict[str, int]:
        """By label. The worst is 0."""
        return {grade_key(label): level for level, label in enumerate(reversed(self.best_to_worst))}

    @property
    def pass_from(self) -> int:
        return self.levels[grade_key(self.lowest_pass)]


@dataclass(frozen=True)
class Label:
    file: Path
    student: str
    qualified: bool
    # On the scale. Without one, 1 is qualified and 0 is not.
    level: int


def read_labels(
    path: str | PathLike[str],
    scale: LabelScale | None = None,
    on_left_out: Callable[[Path, str], None] = lambda file, cause: None,
) -> list[Label]:
    """`on_left_out` gets the sheet's path and a sentence for each row that gives no label."""
    levels, pass_from = (scale.levels, scale.pass_from) if scale else (VERDICTS, 1)
    sheet, columns = graded_files(read_sheet(path, COLUMNS), "label", levels)
    unknown = f"is not one of {', '.join(scale.best_to_worst)}." if scale else NEITHER
    labels: dict[Path, tuple[int, Label]] = {}
    for row in sheet.rows:
        file, student, grade = (row.cells[column] for column in columns)
        if not names_a_student(student):
            only = f", only {student!r}" if student else ""
            raise BadInput(path, f"Row {row.number} has no student{only}.")
        if (level := levels.get(grade_key(grade))) is None:
            raise BadInput(path, f"Row {row.number}: the label {grade!r} {unknown}")
        recording = recording_path(path, row.number, file)
        # One student under two spellings would land on both sides of a split.
        label = Label(recording, folded(student), level >= pass_from, level)
        first, earlier = labels.setdefault(label.file.resolve(), (row.number, label))
        if (earlier.student, earlier.level) != (label.student, label.level):
            raise BadInput(path, f"Rows {first} and {row.number} disagree about {file!r}.")
    for left_out in sheet.left_out:
        on_left_out(Path(path), str(left_out))
    return [label for _, label in labels.values()]


def recording_path(sheet: str | PathLike[str], row: int, name: str) -> Path:
    """The file that a cell names, beside the sheet, as Windows or macOS may have spelt it."""
    for spelling in (name, name.replace("\\", "/")):
        for form in ("NFC", "NFD"):
            path = Path(sheet).parent / unicodedata.normalize(form, spelling)
            if os.path.isfile(path):  # noqa: PTH113 (a Path raises on a name that is too long)
                return path
    raise BadInput(sheet, f"Row {row} names {name!r}, and there is no such file.")
