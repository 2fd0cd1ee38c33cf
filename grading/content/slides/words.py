"""Words in the one form in which a slide's and the transcript's can be compared."""

import re
import unicodedata

from grading.languages import HAN
from grading.speech.chinese import simplified
from grading.speech.wording import american

_TERM = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


def terms_of(text: str) -> list[str]:
    """In lower case, American spelling and Simplified characters, of which each is a term."""
    plain = re.sub("['’]", "", unicodedata.normalize("NFKC", text).casefold())  # noqa: RUF001
    # Only its word tells whether a Traditional 著 is 着, so the two count as one.
    plain = plain.replace("著", "着")
    return [simplified(term) if is_han(term) else american(term) for term in _TERM.findall(plain)]


def is_han(term: str) -> bool:
    return bool(re.fullmatch(f"[{HAN}]", term))
