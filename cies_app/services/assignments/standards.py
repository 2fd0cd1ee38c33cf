"""What a scale, a rubric and criteria must be like for an assignment to take them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cies_app.scheme import RubricRow, Scale, Scheme
from cies_app.services.assignments.languages import DEFAULT_LANGUAGE, check_measurable, checked_tags
from cies_app.services.assignments.scheme_numbers import check_numbers
from grading.criteria import Criteria
from grading.languages import HAN

MAX_SCALE_LEVELS = 13
MAX_ROW_LEVELS = 9
MAX_RUBRIC_ROWS = 12
LONGEST_NAME = 80
LONGEST_DESCRIPTION = 500
MAX_KEY_TERMS = 50
MAX_TEXT_CHARACTERS = 60_000
# Chinese has no spaces inside a phrase, so one between two characters separates.
_BETWEEN_TERMS = re.compile(rf"[\n\t,;、。]|(?<=[{HAN}]) +(?=[{HAN}])")
NO_TEXT = gettext_lazy("Give the text, or take the limit on reading it away.")


def check_criteria(criteria: Criteria) -> None:
    check_key_terms(criteria.key_terms)
    languages = checked_tags(criteria.language or DEFAULT_LANGUAGE)
    if not (criteria.bands or criteria.key_terms or criteria.points):
        raise ValidationError(_("Set at least one criterion or key term."))
    if not (criteria.key_terms or criteria.points):
        check_measurable(criteria.bands, languages)
    limited = {*criteria.bands, *criteria.advice}
    if "text_read" in limited and not criteria.text.strip():
        raise ValidationError({"text": NO_TEXT})
    _check_lengths([criteria.text], MAX_TEXT_CHARACTERS)
    if criteria.waived:
        raise ValidationError(_("Measures are waived for one student, by an accommodation."))


def key_terms_in(text: str) -> tuple[str, ...]:
    """Each once, from a list with commas or lines."""
    terms: dict[str, str] = {}
    for typed in _BETWEEN_TERMS.split(unicodedata.normalize("NFKC", text)):
        term = " ".join(typed.split())
        if any(map(str.isalnum, term)):
            # "WHO" is another term than "who".
            terms.setdefault(term if term.isupper() else term.casefold(), term)
    check_key_terms(unique := tuple(terms.values()))
    return unique


def check_key_terms(terms: Sequence[str]) -> None:
    if len(terms) > MAX_KEY_TERMS:
        raise ValidationError(_("Give at most %(most)d key terms.") % {"most": MAX_KEY_TERMS})
    _check_lengths(terms, LONGEST_NAME)


def check_scheme(scheme: Scheme) -> None:
    if scheme.scale:
        check_scale(scheme.scale)
    check_rubric(scheme.rubric)
    check_numbers(scheme)


def check_scale(scale: Scale) -> None:
    if not 0 < scale.pass_from < len(scale.levels):
        raise ValidationError(_("A scale needs a level that qualifies and one that does not."))
    if len(scale.levels) > MAX_SCALE_LEVELS:
        raise ValidationError(_("Give at most %(most)d levels.") % {"most": MAX_SCALE_LEVELS})
    _check_names(scale.levels)


def check_rubric(rows: Sequence[RubricRow]) -> None:
    if len(rows) > MAX_RUBRIC_ROWS:
        raise ValidationError(_("Give at most %(most)d rows.") % {"most": MAX_RUBRIC_ROWS})
    _check_names([row.title for row in rows])
    for row in rows:
        about = {"title": row.title, "most": MAX_ROW_LEVELS}
        if not 2 <= len(row.levels) <= MAX_ROW_LEVELS:
            raise ValidationError(_("“%(title)s” needs from 2 to %(most)d levels.") % about)
        if len(row.descriptions) not in (0, len(row.levels)):
            raise ValidationError(_("Describe each level of “%(title)s”, or none.") % about)
        _check_names(row.levels)
        _check_lengths(row.descriptions, LONGEST_DESCRIPTION)


def _check_names(names: Sequence[str]) -> None:
    if not all(name.strip() for name in names):
        raise ValidationError(_("Each row and each level needs a name."))
    _check_lengths(names, LONGEST_NAME)
    times = Counter(name.casefold() for name in names)
    if twice := next((name for name in names if times[name.casefold()] > 1), None):
        raise ValidationError(_("“%(name)s” comes twice.") % {"name": twice})


def _check_lengths(texts: Sequence[str], most: int) -> None:
    if long := next((text for text in texts if len(text) > most), None):
        about = {"start": long[:30], "most": most}
        raise ValidationError(_("“%(start)s…” is longer than %(most)d characters.") % about)
