"""How a trained model reads a talk, and what it cannot read of one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grading.criteria import Criteria
from grading.features import Features
from grading.features.provenance import MadeBy
from grading.findings import Finding
from grading.network.card import ScaleCard
from grading.network.columns import INPUTS, WORDING, Columns, incomparable, removed_by
from grading.network.content import fingerprints_of
from grading.network.digest import Digest
from grading.network.explain.novelty import Familiarity
from grading.network.inputs import Inputs
from grading.network.ordinal import OrdinalHead
from grading.network.tasks import Tasks

# With less than this share of what a head goes by, it has nothing to say.
MIN_SHARE_LEFT = 1 / 3


@dataclass(frozen=True, eq=False)
class Reader:
    # These three are as on a model's card.
    names: tuple[str, ...]
    made_by: MadeBy
    languages: tuple[str, ...]
    inputs: Inputs
    tasks: Tasks
    # How far the talks' means of each input lay apart.
    spreads: np.ndarray
    familiarity: Familiarity

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.names)

    def digest(self, features: Features, criteria: Criteria, findings: Sequence[Finding]) -> Digest:
        unread = self.unread_inputs(features.made_by, criteria.waived)
        return Digest.of(features, criteria, findings, unread, self.columns)

    def unread_inputs(self, made_by: MadeBy, waived: Collection[str] = ()) -> frozenset[str]:
        """Like what is waived, an input that cannot be read never counts against the student."""
        retired = set(self.names).difference(INPUTS)
        return removed_by(waived) | incomparable(made_by, self.made_by) | retired

    def absent_from(self, task: Criteria) -> frozenset[str]:
        """The inputs that no answer to this task has."""
        present = {
            "points_made": task.points,
            "points_contradicted": task.points,
            "misconceptions_said": task.misconceptions,
            WORDING: self.tasks.find(fingerprints_of(task)),
        }
        return frozenset(name for name, source in present.items() if not source)

    def enough_is_left(
        self, slopes: np.ndarray, wording_effect: float, unread: frozenset[str]
    ) -> bool:
        effects = np.r_[slopes * self.spreads, wording_effect]
        left = effects[~np.r_[self.columns.reduced.among(unread), WORDING in unread]]
        return bool(np.linalg.norm(left) >= MIN_SHARE_LEFT * np.linalg.norm(effects))

    def is_familiar(self, digest: Digest, criteria: Criteria) -> bool:
        language = digest.language in self.languages or "sound" in criteria.waived
        return language and self.familiarity.knows(digest, criteria.waives("seconds"))

    def margins(
        self,
        digest: Digest,
        criteria: Criteria,
        heads: Mapping[str, OrdinalHead],
        scales: Mapping[str, ScaleCard],
    ) -> Iterator[tuple[str, np.ndarray]]:
        """Of each head that passed its test and has enough to go by in this talk."""
        means = self.inputs.of(digest).mean((0, 1))
        row, unread = np.r_[means, self.tasks.of(digest)], self.absent_from(criteria)
        for key, head in heads.items():
            effects = head.weights[: len(means)], scales[key].wording_effect
            if scales[key].proposed and self.enough_is_left(*effects, unread | digest.removed):
                yield key, head.margins(row)
