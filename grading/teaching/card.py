"""What a teaching model says about itself."""

from dataclasses import asdict, dataclass
from typing import Any

from grading.teaching.figures import Figures


@dataclass(frozen=True)
class TeachingCard:
    """The figures are cross-validated: each row was scored by models that had not seen it."""

    method: str
    shares: dict[str, float]  # of each method in the score
    rows: int
    columns: tuple[str, ...]
    rmse: float
    r: float | None
    accuracy: float
    varied_rows: int  # those that do not give one answer throughout
    varied: Figures | None
    stated_coverage: float
    coverage: float
    grades: tuple[float, ...]
    grade_edges: tuple[float, ...]
    comparison: tuple[Figures, ...]
    folds: int
    seed: int
    by_teacher: bool = False  # whether those models had seen no row on the same teacher

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)
