"""The tasks whose answers a model has read, each with a scaling of its own for the wording."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from grading.network.columns import WORDING
from grading.network.content import AMOUNT, CHANCES, GRAMS, MEANING
from grading.network.digest import Digest, known_mean

MIN_STUDENTS_PER_TASK = 6
# So a model holds no turn of phrase that is one student's own.
MIN_STUDENTS_PER_GRAM = 3
# The variance that each part has among the answers to a task.
VARIANCES = ((GRAMS, 0.6), (MEANING, 0.15), (AMOUNT, 0.1), (CHANCES, 0.15))
MIN_VARIANCE = 1e-3
# A task whose points were edited is still known by this share of them.
MIN_SHARED = 0.5


@dataclass(frozen=True, eq=False)
class Task:
    fingerprints: np.ndarray
    # Those of `Content.values` that varied between its answers.
    columns: np.ndarray
    centre: np.ndarray
    gain: np.ndarray
    # The mean of qualified work, as in `Inputs`.
    excused: np.ndarray

    @classmethod
    def fitted_to(
        cls, digests: Sequence[Digest], qualified: np.ndarray, students: np.ndarray
    ) -> Self:
        fingerprints = np.array(sorted(digests[0].content.task), np.int64)
        values = np.stack([each.content.values(fingerprints) for each in digests])
        users = sum((values[students == each, GRAMS] > 0).any(0) for each in set(students))
        values[:, GRAMS] *= users >= MIN_STUDENTS_PER_GRAM
        centre = known_mean(values)
        variances = np.nan_to_num(known_mean((values - centre) ** 2))
        gain = np.zeros_like(variances)
        for part, wanted in VARIANCES:
            if (total := variances[part].sum()) > MIN_VARIANCE:
                gain[part] = np.sqrt(wanted / total) * (variances[part] > 0)
        kept = np.flatnonzero(gain).astype(np.int32)
        task = cls(fingerprints, kept, centre[kept], gain[kept], np.zeros(0))
        return replace(task, excused=task._scaled(known_mean(values[qualified])))

    def of(self, digest: Digest) -> np.ndarray:
        if WORDING in digest.removed:
            return self.excused
        return self._scaled(digest.content.values(self.fingerprints))

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        """It ends in a constant, since one task is marked higher than another."""
        scaled = np.nan_to_num((values[self.columns] - self.centre) * self.gain)
        return np.append(scaled, np.float32(1))


@dataclass(frozen=True, eq=False)
class Tasks:
    """Side by side: a talk fills the columns of its own task, and leaves the others at zero."""

    each: tuple[Task, ...] = ()

    @classmethod
    def fitted_to(
        cls, digests: Sequence[Digest], qualified: np.ndarray, students: np.ndarray
    ) -> Self:
        answers = defaultdict(list)
        for row, digest in enumerate(digests):
            answers[digest.content.task].append(row)
        return cls(
            tuple(
                Task.fitted_to([digests[row] for row in rows], qualified[rows], students[rows])
                for rows in answers.values()
                if len(set(students[rows])) >= MIN_STUDENTS_PER_TASK
            )
        )

    @property
    def width(self) -> int:
        return sum(len(task.excused) for task in self.each)

    def find(self, fingerprints: frozenset[int]) -> Task | None:
        def shared(task: Task) -> float:
            own = task.fingerprints.tolist()
            return len(fingerprints.intersection(own)) / max(len(fingerprints), len(own))

        nearest = max(self.each, key=shared, default=None)
        return nearest if nearest and shared(nearest) >= MIN_SHARED else None

    def of(self, digest: Digest) -> np.ndarray:
        own = self.find(digest.content.task)
        parts = [task.of(digest) if task is own else 0 * task.excused for task in self.each]
        return np.concatenate([np.zeros(0), *parts])
