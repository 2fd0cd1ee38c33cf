"""One part of each assessment in a query, where the whole results would be too large to load."""

from typing import Any, get_type_hints

from django.db.models import Expression, ExpressionWrapper, JSONField
from django.db.models.fields.json import KeyTransform

from grading.stored.assessments import StoredAssessment, from_json

KINDS = get_type_hints(StoredAssessment)


class _Typed(JSONField):
    def __init__(self, kind: Any) -> None:
        super().__init__()
        self.kind = kind

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return from_json(super().from_db_value(value, expression, connection), self.kind)


def finding(name: str, assessment: str = "") -> Expression:
    """A field that holds a record or a collection, as the engine's own type, in English.

    `assessment` is the path to the assessment from the model that is queried.
    """
    column = f"{assessment}__result" if assessment else "result"
    return ExpressionWrapper(KeyTransform(name, column), _Typed(KINDS[name]))
