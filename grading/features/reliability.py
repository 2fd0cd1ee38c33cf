"""How far a recording's faults put its evidence in doubt. A fail must stand despite them."""

from dataclasses import replace

import numpy as np

from grading import spans
from grading.assessment import Problem
from grading.criteria import (
    PICTURE_FAULTS,
    SOUND_FAULTS,
    UNHEARD_PROBLEMS,
    UNSEEN_PROBLEMS,
    Criteria,
)
from grading.features import Channel, Features
from grading.features.problems import describe
from grading.registry import BOUNDS, PACES, PICTURE_MEASURES
from grading.vision.signals import PICTURE_SIGNALS

CODES: dict[Channel, frozenset[str]] = {
    "picture": PICTURE_FAULTS,
    "sound": SOUND_FAULTS,
}
MAX_LOST_SHARE = 0.5
# Under these faults speech can still be timed, and no more than this share of it goes unheard.
MEASURED_FAULTS = frozenset({"clipped", "quiet", "muffled"})
TIMING = frozenset({*PACES, "long_pauses_per_minute", "speech_share"})
MEASURED_TOLERANCE = 0.5
MAX_PACE = {"words_per_minute": 250, "characters_per_minute": 400}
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
    slack = MEASURED_TOLERANCE * (faulty_share(features, channel) - share)
    known = value * (1 - share)
    most = MAX_PACE.get(measure, BOUNDS[measure].maximum)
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
    )


def with_unclear_speech(features: Features) -> Features:
    """Sound that is lost to no known fault, as under applause, becomes a problem of its own."""
    explained = spans.merged((fault.start, fault.end) for fault in faults_of(features, "sound"))
    # A problem's times are rounded.
    explained = spans.widened(explained, 0.01, np.inf)
    unclear = {"unclear": spans.without(features.lost_in("sound"), explained)}
    return replace(features, problems=features.problems + describe(unclear, features.media.seconds))


def is_reported(code: str, criteria: Criteria | None) -> bool:
    """Whether a problem is told even though no verdict rests on it.

    Slides with a voice, and sound alone, are kinds of recording. Only an assignment can want more.
    """
    if criteria is None:
        return code not in {*UNSEEN_PROBLEMS, "unclear"}
    unasked = code == "no_presenter" and not criteria.needs_presenter
    return criteria.considers(code) and not unasked and code != "unclear"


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
