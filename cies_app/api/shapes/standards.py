"""The shapes of criteria, scales and rubrics, which go back as they came."""

from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.utils.translation import gettext as _
from rest_framework import serializers as rest

from cies_app import scheme
from cies_app.api.framework.fields import Number, Strict, Whole
from cies_app.api.shapes.content import Misconception, Point
from cies_app.api.shapes.decimals import Points
from cies_app.services.assignments import standards
from cies_app.services.assignments.assignments import with_language
from cies_app.services.assignments.languages import checked_tags
from cies_app.services.assignments.points import check_points
from grading import criteria
from grading.languages import OFFERED_LANGUAGES
from grading.registry import BOUNDS

MAX_TAG_CHARACTERS = 200


def _texts(most: int, **options: Any) -> rest.ListField:
    return rest.ListField(child=rest.CharField(allow_blank=True), max_length=most, **options)


def _numbers(most: int, about: str) -> rest.ListField:
    return rest.ListField(child=Points(), max_length=most, required=False, help_text=about)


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
    points = Point(many=True, required=False, max_length=criteria.MAX_POINTS)
    min_points = Whole(0, criteria.MAX_POINTS, required=False, help_text="To be made in all.")
    misconceptions = Misconception(many=True, required=False, max_length=criteria.MAX_POINTS)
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
    values = _numbers(standards.MAX_SCALE_LEVELS, "What each level is worth, in percent.")
    boundaries = _numbers(standards.MAX_SCALE_LEVELS, "With points: where each level starts, in %.")

    def validate(self, given: dict[str, Any]) -> scheme.Scale:
        numbers: dict[str, Any] = {n: tuple(given.get(n, ())) for n in ("values", "boundaries")}
        return scheme.Scale(tuple(given["levels"]), given["pass_from"], **numbers)


class Tie(Strict):
    """The best level whose band holds the measure is proposed."""

    measure = rest.ChoiceField([scheme.POINTS_MADE, *BOUNDS])
    bands = Band(
        many=True,
        required=False,
        max_length=standards.MAX_ROW_LEVELS,
        help_text="For each level above the worst. `points_made` is a share, and needs none.",
    )

    def validate(self, given: dict[str, Any]) -> scheme.Tie:
        bands = tuple(criteria.Band(**ends) for ends in given.get("bands", ()))
        return scheme.Tie(given["measure"], bands)


class RubricRow(Strict):
    key = rest.CharField(
        required=False,
        allow_blank=True,
        help_text="What a grade calls this row. Send it back with a new title to keep its marks.",
    )
    title = rest.CharField()
    levels = _texts(standards.MAX_ROW_LEVELS, help_text="Worst first.")
    descriptions = _texts(standards.MAX_ROW_LEVELS, required=False)
    points = _numbers(standards.MAX_ROW_LEVELS, "What each level earns.")
    tie = Tie(required=False, allow_null=True)

    def validate(self, given: dict[str, Any]) -> scheme.RubricRow:
        described = tuple(given.get("descriptions", ()))
        levels, continued = tuple(given["levels"]), given.get("key", "")
        row = scheme.RubricRow(given["title"], levels, described, first_title=continued)
        return replace(row, points=tuple(given.get("points", ())), tie=given.get("tie"))


class LatePenalty(Strict):
    percent_per_day = Points(help_text="Of `max_points`, for each day or part of a day.")
    max_percent = Points(required=False, help_text="The whole penalty. 100 unless you give it.")

    def validate(self, given: dict[str, Any]) -> scheme.LatePenalty:
        return scheme.LatePenalty(**given)


class Scheme(Strict):
    scale = Scale(required=False, allow_null=True)
    rubric = RubricRow(many=True, required=False, max_length=standards.MAX_RUBRIC_ROWS)
    max_points = Points(
        required=False,
        allow_null=True,
        help_text="With it, work is graded in points. A rubric with points must add up to it.",
    )
    pass_points = Points(required=False, allow_null=True, help_text="Null: half, or by the scale.")
    late_penalty = LatePenalty(required=False, allow_null=True)

    def validate_rubric(self, rows: list[scheme.RubricRow]) -> tuple[scheme.RubricRow, ...]:
        return tuple(rows)


def changed_scheme(before: scheme.Scheme, changes: dict[str, Any]) -> scheme.Scheme:
    """What was not sent gives way to what was, where the two could not stand together."""
    implied: dict[str, Any] = {}
    if total := scheme.best_total(changes.get("rubric", ())):
        implied["max_points"] = total
    if changes.get("max_points", implied.get("max_points", before.max_points)) is None:
        implied |= {"pass_points": None, "late_penalty": None}
    elif before.scale and not before.scale.boundaries:
        implied["scale"] = None
    return replace(before, **implied | changes)


def changed_criteria(before: criteria.Criteria, changes: dict[str, Any]) -> criteria.Criteria:
    if not changes:
        return before
    merged = before.as_dict() | changes
    if "text_read" in (*merged["bands"], *merged["advice"]) and not merged["text"]:
        raise ValidationError({"criteria.text": standards.NO_TEXT})
    if merged["bands"].keys() & merged["off"]:
        raise ValidationError({"criteria.off": _("A measure that is off cannot be a criterion.")})
    try:
        listed = ([criteria.Point(**p) for p in merged[n]] for n in ("points", "misconceptions"))
        check_points(next(listed), next(listed), merged["min_points"])
        after = criteria.Criteria.from_dict(merged)
        standards.check_criteria(with_language(after))
    except ValidationError as refusal:
        found = getattr(refusal, "error_dict", {"": refusal})
        named = {f"criteria.{name}".rstrip("."): each for name, each in found.items()}
        raise ValidationError(named) from None
    return after
