"""Which language each phrase is in. The expected one stands unless the evidence is strong."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from grading.speech.transcription.decoding import Reading, Window, language_odds
from grading.speech.transcription.languages import LANGUAGES

# In log probability times seconds: one clear phrase of two seconds pays for two changes.
CHANGE_COST = 2.5
# Whisper often takes a learner's accent for their first language, so its guess is only a start.
EXPECTED_WEIGHT = 2.0
MAX_EXPECTED_PROBABILITY = 0.12
# In mean log probability of a token. Accented English, read as another language, fits worse.
MIN_FIT, MIN_LIKELY_FIT = -0.5, -0.7


def expected_language(allowed: Sequence[str]) -> str:
    """English comes first, since it is the language that an accent hides."""
    return "en" if "en" in allowed else allowed[0]


def language_runs(window: Window, times: np.ndarray, expected: str) -> Iterator[tuple[range, str]]:
    """The runs of phrases that sound like one language each. `times` has a row for a phrase."""
    codes = sorted(LANGUAGES)
    costs, paths = np.zeros(len(codes)), [list[str]() for _ in codes]
    for start, end in times.tolist():
        odds = language_odds(window, start, end)
        odds[expected] *= EXPECTED_WEIGHT
        # Viterbi's search: each language goes on from itself, or from the best so far.
        best, changed = paths[costs.argmin()], costs.min() + CHANGE_COST
        paths = [[*(best if changed < costs[i] else paths[i]), c] for i, c in enumerate(codes)]
        surprise = -np.log([odds[code] + 1e-6 for code in codes])
        costs = np.minimum(costs, changed) + surprise * (end - start)
    return runs_of(paths[costs.argmin()])


def runs_of(languages: Sequence[str]) -> Iterator[tuple[range, str]]:
    first = 0
    for language, group in groupby(languages):
        stop = first + len(list(group))
        yield range(first, stop), language
        first = stop


def confirmed_language(
    odds: Mapping[str, float], allowed: Sequence[str], reading_in: Callable[[str], Reading]
) -> str:
    """For a run heard on its own: another language must sound likelier and read better."""
    expected, other = expected_language(allowed), max(LANGUAGES, key=odds.__getitem__)
    if other == expected or odds[expected] > MAX_EXPECTED_PROBABILITY:
        return expected
    fit, min_fit = _fit(reading_in(other)), MIN_LIKELY_FIT if other in (*allowed, "en") else MIN_FIT
    return other if fit > min_fit and fit > _fit(reading_in(expected)) else expected


def _fit(reading: Reading) -> float:
    """Whisper is surest of all when it loops, so such a reading counts for nothing."""
    return -np.inf if reading.loops or reading.is_noise else reading.fit
