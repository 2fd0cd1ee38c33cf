"""The ways in which a piece of writing can be said aloud."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from grading.speech.lexicon import english, mandarin
from grading.speech.lexicon.numerals import either

# Past this many, a long string of figures keeps only some of its ways.
MAX_WAYS = 512


@lru_cache(maxsize=8192)
def spoken_forms(text: str, in_mandarin: bool = False) -> frozenset[str]:
    """In words alone: "two thirds" and "two over three" for 2/3."""
    ways = {""}
    for _, part in _parts(tidied(text), in_mandarin):
        ways = set(sorted(either(ways, part))[:MAX_WAYS])
    return frozenset(ways - {""})


@lru_cache(maxsize=8192)
def is_one_expression(words: tuple[str, ...], in_mandarin: bool) -> bool:
    """Whether the words are said as a whole, as "3 May" and "$5 million" are."""
    text = tidied(" ".join(words))
    first, last = text.find(" "), text.rfind(" ")
    return any(
        match.start() < first <= last < match.end() for match, _ in _parts(text, in_mandarin)
    )


def tidied(text: str) -> str:
    """In plain characters, without the quotes and stops around it."""
    apart = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text.replace("º", "°"))
    plain = re.sub("[^²³]+", lambda run: unicodedata.normalize("NFKC", run[0]), apart)
    plain = plain.replace("⁄", "/").replace("’", "'")  # noqa: RUF001
    return plain.lstrip("\"'“‘([{《「『").rstrip("\"'”)]}》」』.,;:!?。、…—")  # noqa: RUF001


def _parts(text: str, in_mandarin: bool) -> Iterator[tuple[re.Match[str], set[str]]]:
    rules: Sequence[english.Rule] = mandarin.RULES if in_mandarin else english.RULES
    place = 0
    while place < len(text):
        for pattern, say in rules:
            if match := re.compile(pattern).match(text, place):
                yield match, say(*match.groups())
                place = match.end()
                break
        else:
            place += 1
