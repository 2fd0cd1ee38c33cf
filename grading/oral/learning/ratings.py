"""The sheet of rated recordings that `cies oral train` reads."""

from collections.abc import Collection
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from statistics import fmean

from grading.errors import BadInput
from grading.features.phrases import SCORES, TOP_SCORE
from grading.tables.labels import recording_path
from grading.tables.sheets import Row, heading, read_sheet

# speechocean762's names, and the one in the sheet of `cies train`.
OTHER_NAMES = {"rhythm": "prosodic", "pronunciation": "accuracy", "speaker": "student"}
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


def read_ratings(path: str | PathLike[str], leave_out: Collection[str] = ()) -> list[Rating]:
    sheet = read_sheet(path, ["file"])
    headings = [heading(cell) for cell in sheet.header]

    def column(name: str, suffix: str = "") -> int | None:
        wanted = [each + suffix for each in (name, OTHER_NAMES.get(name, name))]
        found = next((each for each in wanted if each in headings), None)
        if found and headings.count(found) > 1:
            raise BadInput(path, f"Two columns are named {found}.")
        return headings.index(found) if found else None

    def text(row: Row, at: int) -> str:
        if not row.cells[at]:
            raise BadInput(path, f"Row {row.number} has no {headings[at]}.")
        return row.cells[at]

    def number(row: Row, at: int, cell: str, most: float = TOP_SCORE) -> float:
        try:
            if 0 <= (value := float(cell.replace(",", "."))) <= most:
                return value
        except ValueError:
            pass
        cause = f"Row {row.number}: {headings[at]} is {cell!r}, not a number from 0 to {most:g}."
        raise BadInput(path, cause)

    speaker, age, gender = column("speaker"), column("age"), column("gender")
    rated = {name: at for name in SCORES if (at := column(name)) is not None}
    raters = {name: at for name in rated if (at := column(name, " raters")) is not None}
    if speaker is None:
        raise BadInput(path, "The header has no column speaker.")
    if not rated:
        raise BadInput(path, f"The header has none of the columns {', '.join(SCORES)}.")

    ratings: dict[Path, tuple[int, Rating]] = {}
    for row in sheet.rows:
        scores = {name: number(row, at, text(row, at)) for name, at in rated.items()}
        means = {
            name: fmean(number(row, at, cell) for cell in row.cells[at].split())
            for name, at in raters.items()
            if row.cells[at]
        }
        rating = Rating(
            recording_path(path, row.number, text(row, sheet.column("file"))),
            heading(text(row, speaker)),
            scores,
            scores | means,
            number(row, age, row.cells[age], OLDEST_YEARS) < ADULT_YEARS
            if age is not None and row.cells[age]
            else None,
            None if gender is None else heading(row.cells[gender]) or None,
        )
        first, _ = ratings.setdefault(rating.file.resolve(), (row.number, rating))
        if first != row.number:
            raise BadInput(path, f"Rows {first} and {row.number} name the same recording.")

    unwanted = {heading(name) for name in leave_out}
    if unknown := unwanted - {rating.speaker for _, rating in ratings.values()}:
        raise BadInput(path, f"There is no speaker {min(unknown)!r} to leave out.")
    return [rating for _, rating in ratings.values() if rating.speaker not in unwanted]
