"""Rated recordings in memory, and longer ones made by playing one speaker's end to end.

Among read sentences the long ones are the halting ones. Trained on those alone, the scorer would
mark down any long phrase and any breath between two sentences.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grading import spans
from grading.features import HeardWord
from grading.features.phrases import LONGEST_PHRASE_SECONDS
from grading.media.sound import SAMPLE_RATE
from grading.oral.learning.ratings import Rating

# Kept on each side of a sentence, so that the pause between two is up to twice as long.
ROOM_SECONDS = (0.05, 0.45)


@dataclass(frozen=True, eq=False)
class Recording:
    rating: Rating
    sound: np.ndarray
    speech: np.ndarray
    words: Sequence[HeardWord] = ()

    @property
    def seconds(self) -> float:
        return len(self.sound) / SAMPLE_RATE

    def trimmed(self, room: float) -> "Recording":
        start, end = max(self.speech[0, 0] - room, 0), self.speech[-1, 1] + room
        sound = self.sound[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]
        return Recording(self.rating, sound, self.speech - start, moved(self.words, -start))


def moved(words: Sequence[HeardWord], seconds: float) -> list[HeardWord]:
    return [replace(word, start=word.start + seconds, end=word.end + seconds) for word in words]


def starts_of(recordings: Sequence[Recording]) -> np.ndarray:
    return np.cumsum([0, *(recording.seconds for recording in recordings[:-1])])


def end_to_end(recordings: Sequence[Recording]) -> Recording:
    """One speaker's recordings as one, rated with their mean by speaking time."""
    placed = list(zip(recordings, starts_of(recordings).tolist(), strict=True))
    spoken = [spans.lengths(recording.speech).sum() for recording in recordings]
    ratings = [recording.rating for recording in recordings]

    def mean(rows: list[dict[str, float]]) -> dict[str, float]:
        return {k: float(np.average([row[k] for row in rows], weights=spoken)) for k in rows[0]}

    return Recording(
        replace(
            ratings[0],
            scores=mean([rating.scores for rating in ratings]),
            rater_means=mean([rating.rater_means for rating in ratings]),
        ),
        np.concatenate([recording.sound for recording in recordings]),
        np.concatenate([recording.speech + start for recording, start in placed]),
        [word for recording, start in placed for word in moved(recording.words, start)],
    )


def joined_phrases(recordings: Sequence[Recording]) -> Iterator[Recording]:
    """Runs of two or more short recordings that together are no longer than a phrase."""
    rooms = np.random.default_rng(0).uniform(*ROOM_SECONDS, len(recordings))
    runs: list[list[Recording]] = [[]]
    for part in map(Recording.trimmed, recordings, rooms):
        if sum(each.seconds for each in runs[-1]) + part.seconds > LONGEST_PHRASE_SECONDS:
            runs.append([])
        runs[-1].append(part)
    return (end_to_end(run) for run in runs if len(run) > 1)
