"""A model of marks and levels alone. It has no weights for a verdict, so it needs no fails."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError

from grading.assessment import ProposedLevel
from grading.criteria import Criteria
from grading.errors import BadInput
from grading.features import Features
from grading.findings import Finding
from grading.network.card import ScaleCard
from grading.network.ordinal import OrdinalHead, median_level
from grading.network.reader import Reader
from grading.runtime import serialization

MARKS_FILE = "marks.safetensors"
MARKS_FORMAT = 1


@dataclass(frozen=True, eq=False)
class MarksModel:
    reader: Reader
    # Both hold each scale, rubric row and mark that was tested.
    heads: dict[str, OrdinalHead]
    scales: dict[str, ScaleCard]
    students: int
    format: int = MARKS_FORMAT

    @property
    def is_of_use(self) -> bool:
        return any(each.proposed for each in self.scales.values())

    def propose(
        self, features: Features, criteria: Criteria, findings: Sequence[Finding] = ()
    ) -> dict[str, ProposedLevel]:
        """Nothing for a talk unlike those that it learnt from. No verdict moves a level."""
        digest = self.reader.digest(features, criteria, findings)
        if not self.reader.is_familiar(digest, criteria):
            return {}
        margins = self.reader.margins(digest, criteria, self.heads, self.scales)
        return {key: median_level(each) for key, each in margins}

    def save(self, folder: Path) -> Path:
        (file := folder / MARKS_FILE).write_bytes(serialization.to_bytes(self))
        return file


def load_marks(file: Path) -> MarksModel:
    try:
        header, arrays = serialization.opened(file.read_bytes())
        if header["format"] > MARKS_FORMAT:
            raise BadInput(file, "This model was made by a newer CIES. Upgrade to use it.")
        return serialization.from_plain(header, MarksModel, arrays)
    except (SafetensorError, LookupError, TypeError, ValueError) as error:
        raise BadInput(file, "This model's file is damaged. Train or copy it again.") from error
