"""Rated recordings as training sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from grading.features.phrases import Evidence, Phrase, spoken_seconds, stacked
from grading.oral.learning.ratings import Rating


@dataclass(frozen=True, eq=False)
class Example:
    rating: Rating
    speech: np.ndarray
    phrases: Sequence[Phrase]
    transcript: str
    joined: bool = False  # made of several recordings: to train on, and never to test on
    # Empty unless the comparison is to read them.
    cepstra: np.ndarray = field(default_factory=partial(np.zeros, 0))

    @cached_property
    def times(self) -> np.ndarray:
        return np.array([(phrase.start, phrase.end) for phrase in self.phrases])

    @cached_property
    def evidence(self) -> Evidence:
        """A rating is of the whole recording, so it is learnt from the mean of the phrases."""
        spoken = spoken_seconds(self.times, self.speech)
        parts = stacked([phrase.evidence for phrase in self.phrases])
        return Evidence(*(np.average(part, axis=0, weights=spoken) for part in parts))


def as_rated(examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if not example.joined]


def names_of(examples: Sequence[Example]) -> list[str]:
    return list(examples[0].rating.scores)


def scores_of(examples: Sequence[Example]) -> np.ndarray:
    return np.array([list(example.rating.scores.values()) for example in examples])


def speakers_of(examples: Sequence[Example]) -> np.ndarray:
    return np.array([example.rating.speaker for example in examples])
