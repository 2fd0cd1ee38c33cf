"""A recording's oral scores as a whole and second by second, from its phrases' scores."""

from collections.abc import Sequence

import numpy as np

from grading import spans
from grading.assessment import OralScores
from grading.features.phrases import SCORES, PhraseScore, overall

MAX_LOST_SHARE = 0.25


def heard_whole(phrases: Sequence[PhraseScore], lost: np.ndarray) -> list[PhraseScore]:
    """Without the phrases that a fault of the recording has spoilt."""
    return [
        phrase
        for phrase in phrases
        if np.ptp(spans.time_before(lost, np.array([phrase.start, phrase.end])))
        <= MAX_LOST_SHARE * (phrase.end - phrase.start)
    ]


def oral_scores(phrases: Sequence[PhraseScore], speech: np.ndarray, lost: np.ndarray) -> OralScores:
    # Lost sound counts as speech, so that it costs nothing as a pause.
    return overall(heard_whole(phrases, lost), spans.merged([*speech, *lost]))


def oral_signals(phrases: Sequence[PhraseScore], rows: int) -> dict[str, np.ndarray]:
    signals = {name: np.full(rows, np.nan, np.float32) for name in SCORES}
    for phrase in phrases:
        seconds = slice(int(phrase.start), int(np.ceil(phrase.end)))
        for name, values in signals.items():
            values[seconds] = getattr(phrase, name)
    return signals
