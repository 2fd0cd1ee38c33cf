"""The shapes of criteria, scales and rubrics, which go back as they came."""

from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers as rest

from cies_app import scheme
from cies_app.api.fields import Number, Strict, Whole
from cies_app.services import standards
from cies_app.services.assignments import with_language
from grading import criteria


def _texts(most: int, **options: Any) -> rest.ListField:
    return rest.ListField(child=rest.CharField(allow_blank=True), max_length=most, **options)


class Band(Strict):
    low = Number(min_value=0, allow_null=True, default=None)
    high = Number(min_value=0, allow_null=True, default=None)


class Criteria(Strict):
    bands = rest.DictField(child=Band(), required=False, help_text="By measure. These decide.")
    advice = rest.DictField(child=Band(), required=False, help_text="By measure. These advise.")
    off = rest.ListField(
        child=rest.ChoiceField(criteria.MEASURES), max_length=len(criteria.MEASURES), required=False
    )
    key_terms = rest.ListField(
        child=rest.CharField(), max_length=standards.MOST_KEY_TERMS, required=False
    )
    oral = rest.BooleanField(required=False, help_text="Sound alone is enough.")
    text = rest.CharField(required=False, allow_blank=True, help_text="To read aloud.")
    language = rest.ChoiceField(standards.LANGUAGES, required=False, allow_null=True)


class Scale(Strict):
    levels = _texts(standards.MOST_SCALE_LEVELS, help_text="Worst first.")
    pass_from = Whole(help_text="The index of the lowest level that is qualified.")

    def validate(self, given: dict[str, Any]) -> scheme.Scale:
        return scheme.Scale(tuple(given["levels"]), given["pass_from"])


class RubricRow(Strict):
    key = rest.CharField(read_only=True, help_text="What a grade calls this row.")
    title = rest.CharField()
    levels = _texts(standards.MOST_ROW_LEVELS, help_text="Worst first.")
    descriptions = _texts(standards.MOST_ROW_LEVELS, required=False)

    def validate(self, given: dict[str, Any]) -> scheme.RubricRow:
        described = tuple(given.get("descriptions", ()))
        return scheme.RubricRow(given["title"], tuple(given["levels"]), described)


class Scheme(Strict):
    scale = Scale(required=False, allow_null=True)
    rubric = RubricRow(many=True, required=False, max_length=standards.MOST_RUBRIC_ROWS)

    def validate_rubric(self, rows: list[scheme.RubricRow]) -> tuple[scheme.RubricRow, ...]:
        return tuple(rows)


def changed_criteria(before: criteria.Criteria, changes: dict[str, Any]) -> criteria.Criteria:
    if not changes:
        return before
    try:
        after = criteria.Criteria.from_dict(before.as_dict() | changes)
    except ValueError as fault:
        raise ValidationError({"criteria": f"{fault}."}) from None
    terms = {term.casefold(): term for term in after.key_terms if any(map(str.isalnum, term))}
    after = replace(after, key_terms=tuple(terms.values()))
    try:
        standards.check_criteria(with_language(after))
    except ValidationError as refusal:
        found = getattr(refusal, "error_dict", {"": refusal})
        named = {f"criteria.{name}".rstrip("."): each for name, each in found.items()}
        raise ValidationError(named) from None
    return after
