"""The languages that an assignment may allow, kept in its criteria as in "en,zh-Hant"."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from grading.languages import OFFERED_LANGUAGES, language_codes, wants_traditional

DEFAULT_LANGUAGE = "en"


def language_tags(codes: Collection[str], *, traditional: bool = False) -> str:
    """In one order, so that the same choice never makes a new version of the criteria."""
    if not set(codes) <= set(OFFERED_LANGUAGES):
        raise ValidationError(_("CIES cannot assess speech in this language."))
    mandarin = "zh-Hant" if traditional else "zh"
    tags = (mandarin if code == "zh" else code for code in OFFERED_LANGUAGES if code in codes)
    return ",".join(tags) or DEFAULT_LANGUAGE


def checked_tags(tags: str) -> str:
    """`en,zh-Hant` for `zh-TW, en-GB`."""
    return language_tags(language_codes(tags), traditional=wants_traditional(tags))


def unused_paces(tags: str | None) -> set[str]:
    """Mandarin is counted in characters, and all other languages in words."""
    codes = set(language_codes(tags or DEFAULT_LANGUAGE))
    used = {"characters_per_minute": "zh" in codes, "words_per_minute": bool(codes - {"zh"})}
    return {pace for pace, is_used in used.items() if not is_used}
