"""Whether a term was said, however the transcriber chose to write it."""

import re
import unicodedata
from collections.abc import Sequence

from grading.speech.disfluencies import is_filler
from grading.speech.wording import letters, standard_english

ENDINGS = ("", "s", "es", "ed", "ing")
ROMAN_NUMERALS = {"II": "2", "III": "3", "IV": "4", "VI": "6", "VII": "7", "VIII": "8", "IX": "9"}


def times_said(term: str, words: Sequence[str], language: str) -> int:
    said = " ".join(word for word in words if not is_filler(word, language))
    times = _count(term, said)
    if language == "en":
        times = max(times, _count(_standard(term), _standard(said)))
    return times


def _standard(text: str) -> str:
    return standard_english(re.sub(r"\b[IVX]+\b", lambda m: ROMAN_NUMERALS.get(m[0], m[0]), text))


def _count(term: str, said: str) -> int:
    wanted = _plain(term)
    forms = {wanted + ending for ending in ENDINGS} | {wanted.removesuffix("s")}
    forms |= {re.sub(*change, wanted) for change in (("y$", "ies"), ("e$", "ing"), ("e$", "ed"))}
    pieces = [piece for piece in map(_plain, re.split(r"[-/'’\s]", said)) if piece]  # noqa: RUF001
    longest = max(map(len, forms)) if wanted else 0
    times = 0
    for first in range(len(pieces)):
        phrase = ""
        for piece in pieces[first : first + longest]:
            phrase += piece
            if phrase in forms or len(phrase) > longest:
                times += phrase in forms
                break
    return times


def _plain(text: str) -> str:
    bare = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return letters("".join(bare))
