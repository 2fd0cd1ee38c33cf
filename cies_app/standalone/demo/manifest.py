"""The synthetic videos that ship with the package. `scripts/make_samples.py` makes them."""

import csv
from dataclasses import dataclass
from pathlib import Path

SAMPLES_FOLDER = Path(__file__).with_name("samples")


@dataclass(frozen=True)
class Sample:
    file: str
    student: str
    # "criteria" or "model": what its course is judged by.
    course: str
    # The grade that it arrives with; empty if it is left for the visitor.
    label: str
    # "turned_away", "long_pauses", both with a space between, or empty.
    faults: str
    # "points" for the assignment that has points to make; empty for its course's first.
    task: str = ""

    @property
    def path(self) -> Path:
        return SAMPLES_FOLDER / self.file


def read_samples() -> list[Sample]:
    with (SAMPLES_FOLDER / "manifest.csv").open(newline="", encoding="utf-8") as file:
        return [Sample(**row) for row in csv.DictReader(file)]
