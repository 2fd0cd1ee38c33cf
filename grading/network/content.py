"""The content channel: what one talk says, as numbers. It runs no text model."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from grading.criteria import Criteria, Point
from grading.features import Features
from grading.findings import Finding
from grading.languages import HAN

# Runs of five bytes are about a stem in English and a word in Chinese, and survive a mishearing.
GRAM_BYTES, GRAM_BITS = 5, 14
MEANING_WIDTH = 384
# Where each part lies in `Content.wording`. The chance of each point follows them.
GRAMS = slice(0, 2**GRAM_BITS)
MEANING = slice(GRAMS.stop, GRAMS.stop + MEANING_WIDTH)
AMOUNT = slice(MEANING.stop, MEANING.stop + 1)
CHANCES = slice(AMOUNT.stop, None)

_NOT_WORDS = re.compile(r"\W+")
_SPACE_BESIDE_HAN = re.compile(f" (?=[{HAN}])|(?<=[{HAN}]) ")
# Odd, so that multiplying by it loses nothing. It is 2**64 over the golden ratio.
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Content:
    """What was not found out is NaN."""

    task: frozenset[int]
    # These mean the same in every assignment.
    signals: dict[str, float]
    # These mean something only beside other answers to the same task.
    wording: np.ndarray
    chances: dict[int, float]

    @classmethod
    def of(cls, features: Features, task: Criteria, findings: Sequence[Finding]) -> Self:
        # Whether a slide alone makes a point is the teacher's to say.
        heard = {each.point: each for each in findings if not each.on_slide}
        chances = {text: f.probability for text, f in heard.items() if f.probability is not None}
        denied = {text: float(heard[text].status == "contradicted") for text in chances}
        signals = {
            "points_made": _mean(chances, task.points),
            "points_contradicted": _mean(denied, task.points),
            "misconceptions_said": _mean(chances, task.misconceptions),
        }
        by_fingerprint = {
            _fingerprint(p.text): chances.get(p.text, np.nan) for p in task.statements
        }
        return cls(fingerprints_of(task), signals, _wording(features), by_fingerprint)

    def values(self, fingerprints: np.ndarray) -> np.ndarray:
        """The wording, and then the chance of each of these points."""
        chances = [self.chances.get(each, np.nan) for each in fingerprints.tolist()]
        return np.concatenate([self.wording, chances], dtype=np.float32)


def fingerprints_of(task: Criteria) -> frozenset[int]:
    """A task is known by its points, or else its topic, so a copy is learnt with its original."""
    return frozenset(map(_fingerprint, [each.text for each in task.statements] or [task.topic]))


def _fingerprint(text: str) -> int:
    return zlib.crc32(_plain(text).encode())


def _mean(by_text: dict[str, float], points: Sequence[Point]) -> float:
    known = [by_text[each.text] for each in points if each.text in by_text]
    return float(np.mean(known)) if known else np.nan


def _wording(features: Features) -> np.ndarray:
    wording = np.full(AMOUNT.stop, np.nan, np.float16)
    if not (said := _plain(" ".join(each.word for each in features.words))):
        return wording
    wording[GRAMS], wording[AMOUNT] = _grams(said), np.log(len(said.encode()))
    # The stored sentences are those of the slides too.
    spoken = [row for row, text in enumerate(features.sentences) if _plain(text) in said]
    vectors = features.sentence_vectors
    if spoken and vectors is not None and vectors.shape[1] == MEANING_WIDTH:
        meaning = vectors[spoken].astype(np.float32).mean(0)
        wording[MEANING] = meaning / np.linalg.norm(meaning)
    return wording


def _plain(text: str) -> str:
    return _SPACE_BESIDE_HAN.sub("", _NOT_WORDS.sub(" ", text.casefold()).strip())


def _grams(said: str) -> np.ndarray:
    """Which hashed runs occur at all, so that to repeat a word earns nothing."""
    letters = np.frombuffer(f" {said} ".encode().ljust(GRAM_BYTES), np.uint8).astype(np.uint64)
    runs = np.lib.stride_tricks.sliding_window_view(letters, GRAM_BYTES)
    numbers = runs @ 256 ** np.arange(GRAM_BYTES, dtype=np.uint64)
    occurs = np.zeros(GRAMS.stop, bool)
    occurs[numbers * _SCRAMBLER >> np.uint64(64 - GRAM_BITS)] = True
    return occurs
