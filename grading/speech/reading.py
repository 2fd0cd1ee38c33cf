"""A text held against the words that were heard when it was read aloud."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, product, zip_longest

from rapidfuzz.distance import Indel, Opcode

from grading.assessment import ReadingStatus as Status
from grading.assessment import ReadWord
from grading.features import HeardWord
from grading.speech.disfluencies import is_filler
from grading.speech.wording import english_forms, letters

# How many written words and how many heard ones go together, and how.
_Step = tuple[Status, int, int]

# "1,234" is read as seven words.
MAX_WORDS_FOR_ONE = 8
# "$5 million" is read as "five million dollars".
MAX_WORDS_FOR_SEVERAL = 3
# A longer stretch with no word in common is another text, and not worth a search.
MAX_WORDS_SEARCHED = 24


def compare(text: str, words: Sequence[HeardWord]) -> tuple[ReadWord, ...]:
    """Each word of the text, and each added word, in the order of reading. Fillers are left out."""
    written = _split(text)
    known = set(map(letters, written))
    heard = [w for w in words if letters(w.word) in known or not is_filler(w.word, "en")]
    read: list[ReadWord] = []
    i = j = 0
    now = heard[0].start if heard else 0.0
    for status, from_text, from_speech in _steps(written, [word.word for word in heard]):
        said = heard[j : j + from_speech]
        start, now = (said[0].start, said[-1].end) if said else (now, now)
        spoken = " ".join(word.word for word in said) or None
        shown: Sequence[str | None] = written[i : i + from_text] or [None]
        read += [ReadWord(status, word, spoken, start, now) for word in shown]
        i, j = i + from_text, j + from_speech
    return tuple(read)


def _split(text: str) -> list[str]:
    """A dash parts two words as a space does. Punctuation on its own is no word."""
    parts = re.split(r"\s+|(?<=[—…])|(?<=--)", text)
    return [part for part in parts if letters(part) or part in ("&", "%")]


def _steps(written: list[str], heard: list[str]) -> Iterator[_Step]:
    # Numbered, since the library would compare the words' hashes.
    numbers: dict[str, int] = {}
    keys = [[numbers.setdefault(letters(w), len(numbers)) for w in ws] for ws in (written, heard)]

    def is_anchor(block: Opcode) -> bool:
        """A lone word after a numeral may be part of it, as in "$5 million"."""
        before = written[block.src_start - 1 : block.src_start]
        before += heard[block.dest_start - 1 : block.dest_start]
        lone = block.src_end - block.src_start == 1
        return block.tag == "equal" and not (lone and re.search(r"\d", "".join(before)))

    for equal, group in groupby(Indel.opcodes(*keys), is_anchor):
        blocks = list(group)
        ours = written[blocks[0].src_start : blocks[-1].src_end]
        theirs = heard[blocks[0].dest_start : blocks[-1].dest_end]
        if equal:
            yield from (("kept", 1, 1) for _ in ours)
        elif ours and theirs and len(ours) + len(theirs) <= MAX_WORDS_SEARCHED:
            yield from _cheapest(ours, theirs)
        else:
            for one, other in zip_longest(ours, theirs):
                if one and other:
                    yield "kept" if letters(one) == letters(other) else "changed", 1, 1
                else:
                    yield _alone(written=bool(one))


def _alone(written: bool) -> _Step:
    return ("skipped", 1, 0) if written else ("added", 0, 1)


def _cheapest(written: list[str], heard: list[str]) -> tuple[_Step, ...]:
    """The account with the fewest faults of a stretch that is spelt differently."""
    ours, theirs = _phrases(written), _phrases(heard)

    def options(i: int, j: int) -> Iterator[tuple[float, _Step]]:
        for (m, forms), (n, others) in product(ours[i], theirs[j]):
            if (min(m, n) == 1 or max(m, n) <= MAX_WORDS_FOR_SEVERAL) and forms & others:
                yield 0, ("kept", m, n)
        if ours[i] and theirs[j]:
            unlike = Indel.normalized_distance(letters(written[i]), letters(heard[j]))
            yield 1 + unlike / 2, ("changed", 1, 1)
        if ours[i]:
            yield 1, _alone(written=True)
        if theirs[j]:
            yield 1, _alone(written=False)

    @cache
    def rest(i: int, j: int) -> tuple[float, tuple[_Step, ...]]:
        ways = []
        for cost, step in options(i, j):
            later_cost, later = rest(i + step[1], j + step[2])
            ways.append((cost + later_cost, (step, *later)))
        return min(ways, key=lambda way: way[0], default=(0, ()))

    return rest(0, 0)[1]


def _phrases(words: list[str]) -> list[list[tuple[int, frozenset[str]]]]:
    """For each place, the phrases that start there: their number of words, and their forms."""
    return [
        [
            (count, english_forms(" ".join(words[first : first + count])))
            for count in range(1, min(MAX_WORDS_FOR_ONE, len(words) - first) + 1)
        ]
        for first in range(len(words) + 1)
    ]
