"""Graded recordings, as a caller hands them over and as training keeps them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from grading.criteria import UNSEEN_PROBLEMS, Criteria
from grading.features import Features
from grading.features.provenance import MadeBy
from grading.features.reliability import barring_problems, problems_among, relevant_to
from grading.findings import Finding
from grading.network.columns import incomparable, removed_by
from grading.network.digest import Digest

MIN_STUDENTS_PER_GRADE = 4
# Of a longer video, training keeps this many segments, evenly spread: about 50 kB.
MAX_SEGMENTS = 32
NO_LEVEL = -1


class TooFewStudents(ValueError):
    """These grades cannot both train and test a model."""


@dataclass(frozen=True)
class Example:
    features: Features
    student: str
    qualified: bool
    # By a key of the caller's for each ordered scale: the level given, and how many it has.
    levels: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    # As in `Criteria.waived`.
    waived: tuple[str, ...] = ()
    # Of these criteria it reads the points, the misconceptions and the topic.
    task: Criteria = field(default_factory=Criteria)
    # As the judge found them. A teacher's ticks on this talk would give its grade away.
    findings: Sequence[Finding] = ()

    def digest(self) -> Digest | None:
        """None if it cannot be assessed."""
        features = relevant_to(self.features, Criteria(waived=self.waived))
        if barring_problems(features):
            return None
        removed = removed_by(self.waived)
        return Digest.of(features, self.task, self.findings, removed, most_segments=MAX_SEGMENTS)

    @property
    def passed_unseen(self) -> bool:
        """With no presenter in the picture, and with no accommodation for that."""
        features = relevant_to(self.features, Criteria(waived=self.waived))
        return bool(self.qualified and problems_among(features, UNSEEN_PROBLEMS))


@dataclass(frozen=True, eq=False)
class Graded:
    """A row for each example that can be assessed. `kept` has a flag for each one handed over."""

    digests: list[Digest]
    students: np.ndarray
    qualified: np.ndarray
    levels: dict[str, np.ndarray]
    level_counts: dict[str, int]
    kept: list[bool]
    made_by: MadeBy
    takes_no_presenter: bool

    @classmethod
    def of(
        cls,
        examples: Iterable[Example],
        made_by: MadeBy | None = None,
        *,
        for_verdicts: bool = True,
    ) -> Self:
        """Holds one example's features at a time. What other parts made counts as unmeasured."""
        digests, grades, levels, kept = [], [], [], []
        counts: dict[str, int] = {}
        passed_unseen: set[str] = set()
        for example in examples:
            _check_levels(example, counts)
            digest = example.digest()
            kept.append(digest is not None)
            if digest is not None:
                digests.append(digest)
                grades.append((example.student, bool(example.qualified)))
                levels.append({key: level for key, (level, _) in example.levels.items()})
                if example.passed_unseen:
                    passed_unseen.add(example.student)
        if for_verdicts or not grades:
            check_enough(grades)
        made_by = made_by or digests[-1].made_by
        for row, digest in enumerate(digests):
            digests[row] = digest.without(incomparable(digest.made_by, made_by))
        students, qualified = map(np.array, zip(*grades, strict=True))
        by_key = {key: np.array([each.get(key, NO_LEVEL) for each in levels]) for key in counts}
        takes_no_presenter = len(passed_unseen) >= MIN_STUDENTS_PER_GRADE
        return cls(digests, students, qualified, by_key, counts, kept, made_by, takes_no_presenter)


def check_enough(grades: Sequence[tuple[str, bool]]) -> None:
    qualified, unqualified = (
        len({student for student, given in grades if given == grade}) for grade in (True, False)
    )
    if min(qualified, unqualified) < MIN_STUDENTS_PER_GRADE:
        raise TooFewStudents(
            f"Training needs at least {MIN_STUDENTS_PER_GRADE} students of each grade, "
            f"and there are {qualified} qualified and {unqualified} unqualified."
        )


def _check_levels(example: Example, counts: dict[str, int]) -> None:
    for key, (level, count) in example.levels.items():
        if counts.setdefault(key, count) != count:
            raise ValueError(f"The scale {key} has both {counts[key]} and {count} levels.")
        if not 0 <= level < count:
            raise ValueError(f"The scale {key} has no level {level}.")
