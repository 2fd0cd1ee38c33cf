"""Cutting a text or a transcript into sentences, even where its punctuation is lost."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from grading.features import HeardWord
from grading.languages import HAN, join_words

# Lengths are in words, and a Chinese character counts for this much of one.
CHARACTER_WORDS = 0.6
# "Yes." and "No. 2" say nothing alone, and go with what follows.
MIN_WORDS = 3
# A longer sentence is taken to have lost its full stops, and is cut into pieces of these lengths.
MAX_WORDS = 40
PIECE_WORDS = (8, 24)
# What speaks for a cut, counted like the seconds of a pause.
COMMA_SECONDS, OPENER_SECONDS = 0.5, 0.25

_CHARACTER = re.compile(f"[{HAN}]")
# A Chinese character or a run of other signs, with the marks after it. A full-width stop ends it.
_WORD = re.compile(rf"[{HAN}][^\w\s]*|[^\s{HAN}。！？；]{{1,60}}[。！？；]*|\S")  # noqa: RUF001
_STOP = re.compile(r"[.?!;。！？；][\"'”’)）」]*$")  # noqa: RUF001
_ABBREVIATION = re.compile(r"\W*(?:(?:[a-z]\.){2,}|(?:mr|mrs|ms|dr|prof|st|vs|fig|eq)\.)", re.I)
_COMMAS = (",", ":", "，", "：")  # noqa: RUF001
_OPENER = re.compile(r"(?:and|but|so|then|now|next|also|however|first|second|finally)\b", re.I)
# A line that goes on in lower case was only wrapped.
_NEW_LINE = re.compile(r"\n(?![ \t]*[a-z])")


@dataclass(frozen=True)
class Sentence:
    text: str
    start: float | None = None
    end: float | None = None
    words: tuple[HeardWord, ...] = ()  # if it was heard


def length_of(text: str) -> float:
    return sum(map(_length, _WORD.findall(text)))


def split_text(text: str, *, max_words: float = MAX_WORDS) -> list[Sentence]:
    sentences = []
    for line in _NEW_LINE.split(text):
        found = list(_WORD.finditer(line))
        for first, stop in _edges([word[0] for word in found], np.zeros(len(found)), max_words):
            written = line[found[first].start() : found[stop - 1].end()]
            sentences.append(Sentence(" ".join(written.split())))
    return sentences


def split_words(words: Sequence[HeardWord]) -> list[Sentence]:
    texts = [word.word for word in words]
    pauses = np.array([after.start - word.end for word, after in pairwise(words)] + [0.0])
    return [
        Sentence(
            join_words(texts[first:stop]),
            words[first].start,
            words[stop - 1].end,
            tuple(words[first:stop]),
        )
        for first, stop in _edges(texts, pauses, MAX_WORDS)
    ]


def _length(word: str) -> float:
    return len(_CHARACTER.findall(word)) * CHARACTER_WORDS or 1


def _edges(words: list[str], pauses: np.ndarray, max_words: float) -> Iterator[tuple[int, int]]:
    """Each sentence's first word, and the word after its last."""
    before = np.cumsum([0, *map(_length, words)])
    ends = [0]
    for stop, word in enumerate(words[:-1], 1):
        is_end = _STOP.search(word) and not _ABBREVIATION.fullmatch(word)
        if is_end and min(before[stop] - before[ends[-1]], before[-1] - before[stop]) >= MIN_WORDS:
            ends.append(stop)

    def case_for_cut(stop: int) -> float:
        opens = bool(_OPENER.match(words[stop]))
        comma = words[stop - 1].endswith(_COMMAS)
        return pauses[stop - 1] + COMMA_SECONDS * comma + OPENER_SECONDS * opens

    for first, stop in pairwise([*ends, len(words)] if words else []):
        is_run_on = before[stop] - before[first] > max_words
        while is_run_on and before[stop] - before[first] > PIECE_WORDS[1] and stop - first > 1:
            lengths = np.minimum(PIECE_WORDS, before[stop] - before[first] - PIECE_WORDS[0])
            reach = np.searchsorted(before, before[first] + lengths).clip(first + 1, stop - 1)
            # From the end, so that with nothing to go by a piece is as long as it may be.
            cut = max(range(reach[1], reach[0] - 1, -1), key=case_for_cut)
            yield first, cut
            first = cut
        yield first, stop
