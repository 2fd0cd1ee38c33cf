"""What a model reads in each second, and which of it an accommodation takes away."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np

from grading.features.provenance import PARTS, RELEASED_INPUTS
from grading.features.reliability import channel_of
from grading.registry import PROXY_FOR

EMBEDDING_WIDTHS: dict[str, int] = {"picture": 64, "sound": 16}
# Of each embedding, the network reads this many principal components.
COMPONENTS = 8
# Of a new model; a stored one reads those on its card. Added signals come last, since the order
# decides which model a seed gives.
INPUTS = tuple(name for name in dict.fromkeys([*RELEASED_INPUTS, *PROXY_FOR]) if name in PROXY_FOR)


def removed_by(waived: Collection[str]) -> frozenset[str]:
    return frozenset(
        name
        for name, measures in PROXY_FOR.items()
        if channel_of(name) in waived or not measures.isdisjoint(waived)
    )


def incomparable(made_by: Mapping[str, str], others: Mapping[str, str]) -> frozenset[str]:
    """The inputs that rest on a part which the two sides had from different models or versions."""
    differing = (
        PARTS[name]
        for name in PARTS.keys() & made_by.keys() & others.keys()
        if made_by[name] != others[name]
    )
    return frozenset(
        name for part in differing for name in part.inputs or removed_by(part.channels)
    )


class Columns:
    """The names of a table's columns: several for an embedding, and one for a signal."""

    def __init__(self, inputs: Sequence[str], widths: Mapping[str, int] = EMBEDDING_WIDTHS) -> None:
        self.inputs = tuple(inputs)
        self.names = tuple(name for name in inputs for _ in range(widths.get(name, 1)))
        self.from_picture = np.array([channel_of(name) == "picture" for name in self.names])
        self.is_embedding = self.among(widths)

    def __len__(self) -> int:
        return len(self.names)

    def among(self, names: Collection[str]) -> np.ndarray:
        return np.array([name in names for name in self.names])

    @cached_property
    def reduced(self) -> "Columns":
        """As the network reads them."""
        return Columns(self.inputs, dict.fromkeys(EMBEDDING_WIDTHS, COMPONENTS))
