"""Mandarin in writing: one script, one character a word, and Chinese punctuation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise

import numpy as np
from opencc import OpenCC

from grading.features import HeardWord
from grading.languages import HAN

_CHARACTER = re.compile(f"[{HAN}]")
# A character or a run of anything else, with the punctuation that opens or follows it.
_PIECE = re.compile(rf"\W*(?:[{HAN}]\W*|[^{HAN}]+)")
_WIDE = str.maketrans(",?!:;.", "，？！：；。")  # noqa: RUF001


def simplified(text: str) -> str:
    return _converter("t2s").convert(text)


def traditional(text: str) -> str:
    """In Taiwan's standard forms. The words stay those that were said."""
    return _converter("s2tw").convert(simplified(text))


def in_script(words: Sequence[HeardWord], *, is_traditional: bool) -> list[HeardWord]:
    """Converted as one text, since a character's form can depend on its neighbours."""
    texts = [word.word if word.language == "zh" else "" for word in words]
    if not any(texts):
        return list(words)
    # Both conversions give a character for a character.
    whole = (traditional if is_traditional else simplified)("".join(texts))
    edges = pairwise(accumulate(map(len, texts), initial=0))
    return [
        replace(word, word=whole[first:stop]) if stop > first else word
        for word, (first, stop) in zip(words, edges, strict=True)
    ]


def as_characters(words: Sequence[HeardWord]) -> list[HeardWord]:
    """Whisper's pieces are scraps of words. A term in Latin letters stays whole, and is English."""
    return [piece for word in words for piece in _pieces(word)]


def _pieces(word: HeardWord) -> Iterator[HeardWord]:
    texts = _PIECE.findall(word.word)
    times = pairwise(np.linspace(word.start, word.end, len(texts) + 1).tolist())
    for text, (start, end) in zip(texts, times, strict=True):
        if _CHARACTER.search(text):
            yield HeardWord(text.translate(_WIDE), start, end, word.confidence, "zh")
        else:
            language = "en" if re.search("[A-Za-z]", text) else "zh"
            yield HeardWord(text, start, end, word.confidence, language)


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)
