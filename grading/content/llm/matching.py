"""Finding a quote or a name in a text, whatever its letter case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterable

from grading.languages import HAN

# Or Chinese characters. Fewer, such as "of the", are in any talk.
MIN_QUOTE_WORDS = 3

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


def words_of(text: str) -> list[str]:
    """Without accents, which a transcript may leave off a name. A Chinese character is a word."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return _WORD.findall("".join(each for each in letters if not unicodedata.combining(each)))


def is_quoted(quote: object, text: str) -> bool:
    if not isinstance(quote, str):
        return False
    quoted, whole = words_of(quote), words_of(text)
    return len(quoted) >= min(MIN_QUOTE_WORDS, len(whole)) and _holds(whole, quoted)


def mentions(text: str, names: Iterable[str]) -> bool:
    """Any part of a name counts, except an initial or a lone Chinese character."""
    whole = words_of(text)
    for name in names:
        parts = re.split(r"[\W_]+", name)
        # A Chinese name is written without a space, and with the family name first.
        forms = [*parts, "".join(parts), "".join(reversed(parts))]
        if any(len(form) > 1 and _holds(whole, words_of(form)) for form in forms):
            return True
    return False


def _holds(whole: list[str], part: list[str]) -> bool:
    return bool(part) and f" {' '.join(part)} " in f" {' '.join(whole)} "
