"""What is wrong with one channel of a recording, picture or sound, and when."""

from dataclasses import dataclass, field

import numpy as np

from grading import spans


@dataclass(frozen=True)
class Condition:
    faults: dict[str, np.ndarray] = field(default_factory=dict)  # stretches, by problem code
    # The stretches in which nothing can be measured.
    lost: np.ndarray = field(default_factory=spans.none)
    # Where there is noise that is a fault only if the words suffer from it.
    suspect: np.ndarray = field(default_factory=spans.none)
