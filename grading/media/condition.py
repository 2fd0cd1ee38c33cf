"""What is wrong with one channel of a recording, picture or sound, and when."""

from dataclasses import dataclass, field

import numpy as np

from grading import spans

# A slight flaw counts once it lasts for this share of the recording.
MARRING_SHARE = 0.1


@dataclass(frozen=True)
class Condition:
    faults: dict[str, np.ndarray] = field(default_factory=dict)  # stretches, by problem code
    # The stretches in which nothing can be measured.
    lost: np.ndarray = field(default_factory=spans.none)
    # Too slight a flaw to tell the student of, which may still move a measure a little.
    marred: bool = False
