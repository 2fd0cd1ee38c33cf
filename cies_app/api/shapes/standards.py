"""The shapes of criteria, scales and rubrics, which go back as they came."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.utils.translation import gettext as _
from rest_framework import serializers as rest

from cies_app import scheme
from cies_app.api.framework.fields import Number, Strict, Whole
from cies_app.services.assignments import standards
from cies_app.services.assignments.assignments import with_language
from cies_app.services.assignments.languages import checked_tags
from grading import criteria
from grading.languages import OFFERED_LANGUAGES
from grading.registry import BOUNDS

MAX_TAG_CHARACTERS = 200


def _texts(most: int, **options: Any) -> rest.ListField:
    return rest.ListField(child=rest.CharField(allow_blank=True), max_length=most, **options)


class Band(Strict):
    low = Number(min_value=0, allow_null=True, default=None)
    high = Number(min_value=0, allow_null=True, default=None)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if not (ends := [end for end in given.values() if end is not None]):
            raise rest.ValidationError(_("A criterion needs a limit."))
        if ends != sorted(ends):
            raise rest.ValidationError({"high": _("This is below the lower limit.")})
        return given


class Bands(rest.DictField):
    child = Band()

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        bands = super().to_internal_value(data)
        for measure, band in bands.items():
            if measure not in BOUNDS:
                raise rest.ValidationError({measure: _("There is no such field.")})
            if max(end or 0 for end in band.values()) > (most := BOUNDS[measure].maximum):
                too_high = MaxValueValidator.message % {"limit_value": most}
                raise rest.ValidationError({measure: too_high})
        return bands


class Criteria(Strict):
    bands = Bands(required=False, help_text="By measure. These decide.")
    advice = Bands(required=False, help_text="By measure. These advise.")
    off = rest.ListField(
        child=rest.ChoiceField(criteria.MEASURES), max_length=len(criteria.MEASURES), required=False
    )
    key_terms = rest.ListField(
        child=rest.CharField(), max_length=standards.MAX_KEY_TERMS, required=False
    )
    oral = rest.BooleanField(required=False, help_text="Sound alone is enough.")
    text = rest.CharField(required=False, allow_blank=True, help_text="To read aloud.")
    language = rest.CharField(
        required=False,
        allow_null=True,
        max_length=MAX_TAG_CHARACTERS,
        help_text=f"One or several of {', '.join(OFFERED_LANGUAGES)}, as in en,zh. "
        "zh-Hant is Mandarin in Traditional characters.",
    )

    def validate_language(self, tags: str | None) -> str | None:
        return tags and checked_tags(tags)

    def validate_key_terms(self, terms: list[str]) -> tuple[str, ...]:
        return standards.key_terms_in("\n".join(terms))


class Scale(Strict):
    levels = _texts(standards.MAX_SCALE_LEVELS, help_text="Worst first.")
    pass_from = Whole(help_text="The index of the lowest level that is qualified.")

    def validate(self, given: dict[str, Any]) -> scheme.Scale:
        return scheme.Scale(tuple(given["levels"]), given["pass_from"])


class RubricRow(Strict):
    key = rest.CharField(
        required=False,
        allow_blank=True,
        help_text="What a grade calls this row. Send it back with a new title to keep its marks.",
    )
    title = rest.CharField()
    levels = _texts(standards.MAX_ROW_LEVELS, help_text="Worst first.")
    descriptions = _texts(standards.MAX_ROW_LEVELS, required=False)

    def validate(self, given: dict[str, Any]) -> scheme.RubricRow:
        described = tuple(given.get("descriptions", ()))
        levels, continued = tuple(given["levels"]), given.get("key", "")
        return scheme.RubricRow(given["title"], levels, described, first_title=continued)


class Scheme(Strict):
    scale = Scale(required=False, allow_null=True)
    rubric = RubricRow(many=True, required=False, max_length=standards.MAX_RUBRIC_ROWS)

    def validate_rubric(self, rows: list[scheme.RubricRow]) -> tuple[scheme.RubricRow, ...]:
        return tuple(rows)


def changed_criteria(before: criteria.Criteria, changes: dict[str, Any]) -> criteria.Criteria:
    if not changes:
        return before
    merged = before.as_dict() | changes
    if "text_read" in (*merged["bands"], *merged["advice"]) and not merged["text"]:
        raise ValidationError({"criteria.text": standards.NO_TEXT})
    if merged["bands"].keys() & merged["off"]:
        raise ValidationError({"criteria.off": _("A measure that is off cannot be a criterion.")})
    after = criteria.Criteria.from_dict(merged)
    try:
        standards.check_criteria(with_language(after))
    except ValidationError as refusal:
        found = getattr(refusal, "error_dict", {"": refusal})
        named = {f"criteria.{name}".rstrip("."): each for name, each in found.items()}
        raise ValidationError(named) from None
    return after
