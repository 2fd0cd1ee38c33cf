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
# The content channel. Its signals are the same in each second, and only the regression reads the
# wording, which is too wide for a column of each second.
CONTENT_SIGNALS = ("points_made", "points_contradicted", "misconceptions_said")
WORDING = "wording"
# The wording shows how much was said, the fillers, and what was misheard.
_IN_WORDING = frozenset({"sound", "seconds", *PROXY_FOR["word_confidence"]})
_WORDING_RESTS_ON = frozenset({"transcript", "sentences"})
# Of a new model; a stored one reads those on its card. Added signals come last, since the order
# decides which model a seed gives.
INPUTS = (
    *(name for name in dict.fromkeys([*RELEASED_INPUTS, *PROXY_FOR]) if name in PROXY_FOR),
    *CONTENT_SIGNALS,
)


def removed_by(waived: Collection[str]) -> frozenset[str]:
    delivery = (
        name
        for name, measures in PROXY_FOR.items()
        if channel_of(name) in waived or not measures.isdisjoint(waived)
    )
    points = CONTENT_SIGNALS if "sound" in waived else ()
    wording = () if _IN_WORDING.isdisjoint(waived) else (WORDING,)
    return frozenset((*delivery, *points, *wording))


def incomparable(made_by: Mapping[str, str], others: Mapping[str, str]) -> frozenset[str]:
    """The inputs that rest on a part which the two sides had from different models or versions."""
    shared = PARTS.keys() & made_by.keys() & others.keys()
    differing = {name: PARTS[name] for name in shared if made_by[name] != others[name]}
    inputs = (part.inputs or removed_by(part.channels) for part in differing.values())
    wording = () if _WORDING_RESTS_ON.isdisjoint(differing) else (WORDING,)
    return frozenset(wording).union(*inputs)


class Columns:
    """The names of a table's columns: several for an embedding, and one for a signal."""

    def __init__(self, inputs: Sequence[str], widths: Mapping[str, int] = EMBEDDING_WIDTHS) -> None:
        self.inputs = tuple(inputs)
        self.names = tuple(name for name in inputs for _ in range(widths.get(name, 1)))
        self.from_picture = np.array([channel_of(name) == "picture" for name in self.names])
        self.from_content = self.among(CONTENT_SIGNALS)
        self.from_sound = ~(self.from_picture | self.from_content)
        self.is_embedding = self.among(widths)

    def __len__(self) -> int:
        return len(self.names)

    def among(self, names: Collection[str]) -> np.ndarray:
        return np.array([name in names for name in self.names])

    @cached_property
    def reduced(self) -> "Columns":
        """As the network reads them."""
        return Columns(self.inputs, dict.fromkeys(EMBEDDING_WIDTHS, COMPONENTS))
