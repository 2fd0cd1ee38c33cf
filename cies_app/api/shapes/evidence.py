"""The shapes of an analysis, made from the engine's records and from who may see each field."""

from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from rest_framework import serializers as rest

from cies_app.models import Verdict
from grading import assessment as engine
from grading.audiences import SeenBy, open_fields
from grading.stored.assessments import as_json

SCALARS = {
    bool: rest.BooleanField,
    int: rest.IntegerField,
    float: rest.FloatField,
    str: rest.CharField,
}


class Span(rest.Serializer):
    start = rest.FloatField()
    end = rest.FloatField()


class Remark(Span):
    message = rest.CharField()


class Measured(rest.DictField):
    child = rest.FloatField(allow_null=True)


class Record(rest.Serializer):
    def to_representation(self, record: Any) -> dict[str, Any]:
        """Past the fields, which would take a second over an hour's words."""
        fields = self._declared_fields
        shown = {name: as_json(getattr(record, name)) for name in fields}
        by_measure = (name for name, field in fields.items() if isinstance(field, Measured))
        return shown | {name: shown[name] or {} for name in by_measure}


@cache
def shape_of(kind: Any, audience: SeenBy = SeenBy.MARKER) -> Any:
    hints = get_type_hints(kind)
    fields = {name: _field(hints[name]) for name in open_fields(kind, audience)}
    return type(kind.__name__, (Record,), fields)


def _field(kind: Any, **options: Any) -> rest.Field:
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _field(inner[0], allow_null=True)
    if origin is tuple:
        return rest.ListField(child=_field(inner[0]), **options)
    if origin is dict:
        return rest.DictField(child=_field(inner[1]), **options)
    if kind in (engine.Measures, engine.OralScores):
        return Measured(**options)
    if isinstance(kind, type) and is_dataclass(kind):
        return shape_of(kind)(**options)
    return SCALARS[str if origin is Literal else kind](**options)


Problem = shape_of(engine.Problem)


class Evidence(shape_of(engine.Assessment, SeenBy.STUDENT)):  # type: ignore[misc]
    """What the recording holds. Times are seconds, and null is what was not measured."""


class Assessment(shape_of(engine.Assessment)):  # type: ignore[misc]
    """While a verdict is hidden, all that would give it away is null or empty."""

    verdict = rest.ChoiceField(Verdict.values, allow_null=True)
    basis = rest.ChoiceField(get_args(engine.Basis), allow_null=True)
    doubt = rest.FloatField(allow_null=True)
