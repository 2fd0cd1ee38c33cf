"""The languages that an assignment may allow, kept in its criteria as in "en,zh-Hant"."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.i18n.language_names import language_name
from grading.languages import OFFERED_LANGUAGES, language_codes, wants_traditional
from grading.registry import foreign_measures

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


def unused_measures(tags: str | None) -> frozenset[str]:
    """Those that none of these languages has."""
    return frozenset.intersection(*map(foreign_measures, language_codes(tags or DEFAULT_LANGUAGE)))


def check_measurable(bands: Collection[str], tags: str | None) -> None:
    """For bands that decide alone: a talk in any allowed language must be held to one."""
    for code in language_codes(tags or DEFAULT_LANGUAGE):
        if foreign_measures(code).issuperset(bands):
            message = _(
                "No criterion can be measured in %(language)s. Oral scores are for English. "
                "Mandarin is counted in characters, and other languages in words."
            )
            raise ValidationError({"language": message % {"language": language_name(code)}})
