"""An assessment's evidence, read as stretches of a talk."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import fmean
from typing import Any, TypeVar

from grading.assessment import Assessment, Check, Moment, ReadWord, Word
from grading.criteria import (
    PICTURE_FAULTS,
    SOUND_FAULTS,
    UNHEARD_PROBLEMS,
    UNSEEN_PROBLEMS,
    Criteria,
)
from grading.languages import pace_measure
from grading.registry import PICTURE_MEASURES

OF_THE_PICTURE = PICTURE_FAULTS | UNSEEN_PROBLEMS
OF_THE_SOUND = SOUND_FAULTS | UNHEARD_PROBLEMS
# A score for less than this is one word's.
WINDOW_SECONDS = 5

Spoken = TypeVar("Spoken", Word, ReadWord)
# A start and an end, in seconds.
Span = tuple[float, float]


@dataclass(frozen=True)
class Pointer:
    """One observation about one stretch, in the reader's language."""

    measure: str
    start: float
    end: float
    message: str

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(frozen=True)
class Window:
    mean: float
    start: int
    end: int


@dataclass(frozen=True)
class Talk:
    result: Assessment
    criteria: Criteria
    # What is faulted already, and so cannot be praised.
    faulted: Sequence[Span] = ()

    @property
    def seconds(self) -> float:
        return self.result.media.seconds

    def length(self, start: float, end: float) -> int:
        """In whole seconds, and never more than the player's clock shows of the recording."""
        return min(round(min(end, self.seconds) - start), int(self.seconds))

    @property
    def words(self) -> Sequence[Word]:
        return self.result.transcript

    @property
    def pace(self) -> str:
        """The measure of the language that is spoken most."""
        return pace_measure(self.result.language)

    @cached_property
    def checks(self) -> list[Check]:
        return [*self.result.checks, *self.result.advice]

    def missed(self, measure: str) -> Check | None:
        missed = (each for each in self.checks if each.met is False)
        return next((each for each in missed if each.measure == measure), None)

    def key_terms(self, met: bool) -> list[str]:
        checks = [each for each in self.result.checks if each.measure == "key_term"]
        if len(checks) != len(self.criteria.key_terms):
            return []
        paired = zip(self.criteria.key_terms, checks, strict=True)
        return [term for term, check in paired if check.met is met]

    def is_clear(self, measure: str, start: float, end: float) -> bool:
        """Where the recording is at fault, nothing is said of the work."""
        faults = OF_THE_PICTURE if measure in PICTURE_MEASURES else OF_THE_SOUND
        return not share_a_second((start, end), self.faulted) and not any(
            problem.start < end and start < problem.end
            for problem in self.result.problems
            if problem.code in faults
        )

    def lane(self, measure: str) -> list[float | None]:
        return [
            value if self.is_clear(measure, second, second + 1) else None
            for second, value in enumerate(getattr(self.result.timeline, measure))
        ]

    def longest_run(self, measure: str, holds: Callable[[float], bool]) -> Window | None:
        lane = enumerate(self.lane(measure))
        held = (pair if pair[1] is not None and holds(pair[1]) else None for pair in lane)
        run = max(runs(held), key=len, default=[])
        return Window(fmean(pair[1] for pair in run), run[0][0], run[-1][0] + 1) if run else None

    def windows(self, measure: str) -> list[Window]:
        """From the lowest mean to the highest."""
        lane, found = self.lane(measure), []
        for start in range(len(lane)):
            values = [each for each in lane[start : start + WINDOW_SECONDS] if each is not None]
            if len(values) == WINDOW_SECONDS:
                found.append(Window(fmean(values), start, start + WINDOW_SECONDS))
        return sorted(found, key=lambda window: window.mean)

    def longest_moment(self, kind: str, measure: str) -> Moment | None:
        clear = (
            moment
            for moment in self.result.moments
            if moment.kind == kind and self.is_clear(measure, moment.start, moment.end)
        )
        return max(clear, key=lambda moment: moment.end - moment.start, default=None)

    def clear_words(self, measure: str, words: Iterable[Spoken]) -> list[Spoken]:
        return [word for word in words if self.is_clear(measure, word.start, word.end)]

    def phrases(self, measure: str, longest_gap: float) -> list[list[Word]]:
        """Runs of words with no longer gap between them, and no fault of the recording."""
        found: list[list[Word]] = []
        for word in self.clear_words(measure, self.words):
            last = found[-1][-1].end if found else None
            if last is None or not (
                word.start - last <= longest_gap and self.is_clear(measure, last, word.start)
            ):
                found.append([])
            found[-1].append(word)
        return found


def share_a_second(span: Span, others: Iterable[Span]) -> bool:
    """By whole seconds, since a page shows no less."""
    first, stop = _whole_seconds(span)
    return any(start < stop and first < end for start, end in map(_whole_seconds, others))


def _whole_seconds(span: Span) -> tuple[int, int]:
    first = math.floor(span[0])
    return first, max(first + 1, math.ceil(span[1]))


def runs(items: Iterable[Any]) -> Iterator[list[Any]]:
    """What lies between the `None`s."""
    return (list(run) for kept, run in groupby(items, lambda item: item is not None) if kept)


def length_of(words: Sequence[Word | ReadWord]) -> float:
    return words[-1].end - words[0].start if words else 0
