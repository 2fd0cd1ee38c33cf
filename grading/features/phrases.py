"""Phrases, their scores, and the scores of a whole recording. Loads no model."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from grading import spans
from grading.assessment import OralScores

TOP_SCORE = 10.0
SCORES = tuple(field.name for field in fields(OralScores))
# Nearly every training sentence is shorter than the first and longer than the second.
LONGEST_PHRASE_SECONDS = 10.0
SHORTEST_PHRASE_SECONDS = 1.0
# Past this the speaker has stopped, perhaps to show something: it ends a phrase, and costs no more.
LONGEST_PAUSE_SECONDS = 4.0
# A silence up to this long between two phrases is the end of a sentence, and costs nothing.
FREE_PAUSE_SECONDS = 1.0
# Points lost if the rest of those silences filled the whole time.
PAUSE_POINTS = {"fluency": 8.0, "rhythm": 6.0}


class Evidence(NamedTuple):
    """Vectors for one phrase, or tables with one row for each of many."""

    means: np.ndarray  # of the encoder's states
    spreads: np.ndarray
    prosody: np.ndarray
    pace: np.ndarray  # the logarithms of letters a second, and of the length
    recognition: np.ndarray  # how probable the recogniser found its words


@dataclass(frozen=True, eq=False)
class Phrase:
    start: float
    end: float
    evidence: Evidence
    stated_expressiveness: float


@dataclass(frozen=True)
class PhraseScore:
    start: float
    end: float
    fluency: float
    rhythm: float
    pronunciation: float
    expressiveness: float


def stacked(rows: Sequence[Evidence]) -> Evidence:
    return Evidence(*(np.stack(part) for part in zip(*rows, strict=True)))


def split_phrases(speech: np.ndarray) -> list[np.ndarray]:
    """The stretches of speech in each phrase. What is too long is cut at its longest pause."""
    phrases = []
    waiting = [speech] if len(speech) else []
    while waiting:
        part = waiting.pop()
        pauses = spans.lengths(spans.gaps(part))
        start, end = part[0, 0], part[-1, 1]
        if pauses.max(initial=0) > LONGEST_PAUSE_SECONDS:
            cut = int(pauses.argmax()) + 1
        elif end - start <= LONGEST_PHRASE_SECONDS:
            phrases.append(part)
            continue
        elif len(pauses):
            shorter_side = np.minimum(part[:-1, 1] - start, end - part[1:, 0])
            cut = int(np.lexsort((pauses, shorter_side >= SHORTEST_PHRASE_SECONDS))[-1]) + 1
        else:
            middle = (start + end) / 2
            part, cut = np.array([[start, middle], [middle, end]]), 1
        waiting += [part[cut:], part[:cut]]
    return phrases


def overall(phrases: Sequence[PhraseScore], speech: np.ndarray) -> OralScores:
    if not phrases:
        return OralScores()
    times = np.array([(phrase.start, phrase.end) for phrase in phrases])
    columns = {name: np.array([getattr(phrase, name) for phrase in phrases]) for name in SCORES}
    scores = {name: whole_score(name, columns[name], times, speech) for name in SCORES}
    return OralScores(**{name: score for name, score in scores.items() if not np.isnan(score)})


def whole_score(name: str, scores: np.ndarray, times: np.ndarray, speech: np.ndarray) -> float:
    """The phrases' mean by speaking time, less a cost for the long pauses between them."""
    mean = float(np.average(scores, weights=spoken_seconds(times, speech)))
    return round(max(mean - pause_cost(name, times, speech), 0.0), 2)


def spoken_seconds(times: np.ndarray, speech: np.ndarray) -> np.ndarray:
    return spans.lengths(spans.time_before(speech, times))


def pause_cost(name: str, times: np.ndarray, speech: np.ndarray) -> float:
    """The points that a score loses to the silences between phrases at these times."""
    between = spans.gaps(times)
    silences = spans.lengths(between) - spoken_seconds(between, speech)
    stalled = (silences.clip(FREE_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS) - FREE_PAUSE_SECONDS).sum()
    stopped = np.maximum(silences - LONGEST_PAUSE_SECONDS, 0).sum()
    return PAUSE_POINTS.get(name, 0.0) * float(stalled / (times[-1, 1] - times[0, 0] - stopped))
