"""How far a recording's faults put its evidence in doubt. A fail must stand despite them."""

from dataclasses import replace

import numpy as np

from grading import spans
from grading.assessment import Problem
from grading.criteria import (
    PICTURE_FAULTS,
    SOUND_FAULTS,
    UNHEARD_PROBLEMS,
    Criteria,
)
from grading.features import Channel, Features
from grading.registry import BOUNDS, PICTURE_MEASURES
from grading.vision.signals import PICTURE_SIGNALS

CODES: dict[Channel, frozenset[str]] = {
    "picture": PICTURE_FAULTS,
    "sound": SOUND_FAULTS,
}
MAX_LOST_SHARE = 0.5
# A flaw too slight to report moves a measure by less than this share of it.
MARRED_TOLERANCE = 0.15
# Under these faults speech can still be timed, and no more than this share of it goes unheard.
MEASURED_FAULTS = frozenset({"clipped", "quiet", "muffled"})
TIMING = frozenset({"words_per_minute", "long_pauses_per_minute", "speech_share"})
MEASURED_TOLERANCE = 0.5
FASTEST_WORDS_PER_MINUTE = 250
# With one of these, nothing can be said of the work.
BARRING_PROBLEMS = UNHEARD_PROBLEMS | {"too_short"}
# With one of these, the part that is missing might have made up for the rest.
PARTIAL_PROBLEMS = frozenset({"truncated"})


def faults_of(features: Features, channel: Channel) -> list[Problem]:
    return [problem for problem in features.problems if problem.code in CODES[channel]]


def faulty_share(features: Features, channel: Channel, but: frozenset[str] = frozenset()) -> float:
    faults = [(f.start, f.end) for f in faults_of(features, channel) if f.code not in but]
    faulty = spans.merged([*faults, *features.lost_in(channel)])
    return min(spans.total(faulty) / features.media.seconds, 1.0) if len(faulty) else 0.0


def is_usable(features: Features, channel: Channel) -> bool:
    return spans.total(features.lost_in(channel)) <= MAX_LOST_SHARE * features.media.seconds


def channel_of(name: str) -> Channel:
    """The channel that a signal, a measure or an embedding comes from."""
    return "picture" if name in ("picture", *PICTURE_SIGNALS, *PICTURE_MEASURES) else "sound"


def possible_range(features: Features, measure: str, value: float) -> tuple[float, float]:
    """What a faultless recording could have given, whatever the faulty stretches really held."""
    if measure == "seconds":
        return value, value
    channel = channel_of(measure)
    share = faulty_share(features, channel, MEASURED_FAULTS if measure in TIMING else frozenset())
    slack = MARRED_TOLERANCE if channel in features.marred else 0.0
    slack = max(slack, MEASURED_TOLERANCE * (faulty_share(features, channel) - share))
    known = value * (1 - share)
    most = FASTEST_WORDS_PER_MINUTE if measure == "words_per_minute" else BOUNDS[measure].maximum
    return known * (1 - slack), known / (1 - slack) + share * most


def relevant_to(features: Features, criteria: Criteria) -> Features:
    """Without the faults of a channel that is waived, or that the work does not need."""
    relevant = [channel for channel, codes in CODES.items() if all(map(criteria.considers, codes))]
    return replace(
        features,
        problems=tuple(
            problem for problem in features.problems if criteria.considers(problem.code)
        ),
        lost={channel: lost for channel, lost in features.lost.items() if channel in relevant},
        marred=tuple(channel for channel in features.marred if channel in relevant),
    )


def blanked(arrays: dict[str, np.ndarray], stretches: np.ndarray) -> dict[str, np.ndarray]:
    """Sets the rows of those seconds to NaN, in place."""
    for rows in arrays.values():
        rows[spans.flags(stretches, len(rows))] = np.nan
    return arrays


def barring_problems(features: Features) -> list[Problem]:
    drowning = [] if is_usable(features, "sound") else faults_of(features, "sound")
    return problems_among(features, BARRING_PROBLEMS) + drowning


def problems_among(features: Features, codes: frozenset[str]) -> list[Problem]:
    return [problem for problem in features.problems if problem.code in codes]
