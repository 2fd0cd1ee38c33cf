"""The sheet of rated recordings that `cies oral train` reads."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from statistics import fmean

from grading.errors import BadInput
from grading.features.phrases import SCORES, TOP_SCORE
from grading.tables.cells import is_percentage, number
from grading.tables.graded_files import NO_FILE, names_a_student
from grading.tables.labels import recording_path
from grading.tables.sheets import Row, read_sheet
from grading.tables.vocabulary import heading, is_missing

# speechocean762's names, and the Chinese ones.
OTHER_NAMES = {
    "fluency": ("流利度",),
    "rhythm": ("prosodic", "节奏"),
    "pronunciation": ("accuracy", "发音"),
    "expressiveness": ("表现力",),
}
ADULT_YEARS = 18
OLDEST_YEARS = 120


@dataclass(frozen=True)
class Rating:
    file: Path
    speaker: str
    scores: dict[str, float]
    rater_means: dict[str, float]  # the score itself, where single raters are not listed
    child: bool | None = None
    gender: str | None = None


def read_ratings(
    path: str | PathLike[str],
    leave_out: Collection[str] = (),
    on_left_out: Callable[[Path, str], None] = lambda file, cause: None,
) -> list[Rating]:
    """`on_left_out` gets the sheet's path and a sentence for each row that is not used."""
    sheet = read_sheet(path, ["file"])

    def column(name: str, suffix: str = "") -> int | None:
        wanted = (each + suffix for each in (name, *OTHER_NAMES.get(name, ())))
        found = next(filter(sheet.columns, wanted), None)
        if found and sheet.has_twins(found):
            raise BadInput(path, f"Two columns are named {found}.")
        return sheet.column(found) if found else None

    def figure(row: Row, at: int, cell: str, most: float = TOP_SCORE) -> float:
        if 0 <= (value := number(cell)) <= most and not is_percentage(cell):
            return value
        name = heading(sheet.header[at])
        cause = f"Row {row.number}: {name} is {cell!r}, not a number from 0 to {most:g}."
        raise BadInput(path, cause)

    def lack(row: Row) -> str | None:
        if is_missing(row.cells[file]):
            return NO_FILE
        lacking = [name for name, at in rated.items() if is_missing(row.cells[at])]
        return f"It has no {lacking[0]}." if lacking else None

    file, age, gender = sheet.column("file"), column("age"), column("gender")
    rated = {name: at for name in SCORES if (at := column(name)) is not None}
    raters = {name: at for name in rated if (at := column(name, " raters")) is not None}
    if column("speaker") is None:
        raise BadInput(path, "The header has no column speaker.")
    if not rated:
        raise BadInput(path, f"The header has none of the columns {', '.join(SCORES)}.")

    sheet = sheet.without(lack)
    speaker = sheet.column("speaker", lambda cells: all(map(names_a_student, cells)))

    ratings: dict[Path, tuple[int, Rating]] = {}
    for row in sheet.rows:
        if not names_a_student(row.cells[speaker]):
            raise BadInput(path, f"Row {row.number} has no speaker.")
        scores = {name: figure(row, at, row.cells[at]) for name, at in rated.items()}
        means = {
            name: fmean(figure(row, at, cell) for cell in row.cells[at].split())
            for name, at in raters.items()
            if not is_missing(row.cells[at])
        }
        rating = Rating(
            recording_path(path, row.number, row.cells[file]),
            heading(row.cells[speaker]),
            scores,
            scores | means,
            figure(row, age, row.cells[age], OLDEST_YEARS) < ADULT_YEARS
            if age is not None and not is_missing(row.cells[age])
            else None,
            None if gender is None or is_missing(row.cells[gender]) else heading(row.cells[gender]),
        )
        first, _ = ratings.setdefault(rating.file.resolve(), (row.number, rating))
        if first != row.number:
            raise BadInput(path, f"Rows {first} and {row.number} name the same recording.")

    unwanted = {heading(name) for name in leave_out}
    if unknown := unwanted - {rating.speaker for _, rating in ratings.values()}:
        raise BadInput(path, f"There is no speaker {min(unknown)!r} to leave out.")
    for left_out in sheet.left_out:
        on_left_out(Path(path), str(left_out))
    return [rating for _, rating in ratings.values() if rating.speaker not in unwanted]
