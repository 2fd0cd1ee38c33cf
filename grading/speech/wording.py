"""Plain forms of writing, under which two spellings of the same speech are equal."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache


def letters(text: str) -> str:
    """Letters and digits alone, in one case. A decimal point stays: 2.5 is not 25."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    kept = (c for c in folded if c == "." or unicodedata.category(c)[0] in "LMN")
    return re.sub(r"(?<!\d)\.|\.(?!\d)", "", "".join(kept))


def american(word: str) -> str:
    """The American spelling of a word in lower case."""
    # One entry of the library's list ends in a stray tag.
    return _spellings().get(word, word).removesuffix("</span>")


@lru_cache(maxsize=256)
def standard_english(text: str) -> str:
    """Writes numbers in digits, contractions in full, and British spellings as American ones."""
    return _normaliser()(text)


@cache
def _normaliser() -> Callable[[str], str]:
    from whisper_normalizer.english import EnglishTextNormalizer

    return EnglishTextNormalizer()


@cache
def _spellings() -> dict[str, str]:
    from whisper_normalizer.english import EnglishSpellingNormalizer

    return EnglishSpellingNormalizer().mapping
