"""An assessment as a site stores it. The fields' annotations drive both writing and reading."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from grading.assessment import Assessment
from grading.stored_messages import StoredMessage, read_message, store_message

# Format 1 had no number, and held finished English sentences.
ASSESSMENT_FORMAT = 2

Render = Callable[[StoredMessage], str]


@dataclass(frozen=True)
class StoredAssessment(Assessment):
    # The accommodation that it was judged under.
    waived: tuple[str, ...] = ()


def store_assessment(assessment: Assessment, waived: tuple[str, ...] = ()) -> dict[str, Any]:
    return {**as_json(assessment, store_message), "waived": [*waived], "format": ASSESSMENT_FORMAT}


def read_assessment(stored: Mapping[str, Any], render: Render = read_message) -> StoredAssessment:
    """A field that was not stored gets its default, and one that is gone is passed over."""
    if stored.get("format", 1) > ASSESSMENT_FORMAT:
        raise ValueError("this assessment was stored by a newer CIES")
    return from_json(stored, StoredAssessment, render)


def as_json(value: Any, write: Callable[[str], Any] = str) -> Any:
    """Dataclasses become dicts and tuples lists. Each string goes through `write`."""
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, str):
        return write(value)
    if isinstance(value, tuple | list):
        return [as_json(each, write) for each in value]
    entries = value if isinstance(value, dict) else vars(value)
    return {name: as_json(each, write) for name, each in entries.items()}


def from_json(stored: Any, kind: Any, render: Render = read_message) -> Any:
    return _reader(kind, render)(stored) if isinstance(stored, list | dict) else stored


@cache
def _reader(kind: Any, render: Render) -> Callable[[Any], Any]:
    """Made once for each type, since an hour's talk has ten thousand words."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _reader(inner[0], render)
    if origin is tuple:
        return lambda items: tuple(from_json(each, inner[0], render) for each in items)
    if origin is dict:
        return lambda items: {key: from_json(each, inner[1], render) for key, each in items.items()}
    if kind is str:
        return render
    hints = get_type_hints(kind) if is_dataclass(kind) else {}

    def record(entries: dict[str, Any]) -> Any:
        return kind(**{k: from_json(v, hints[k], render) for k, v in entries.items() if k in hints})

    return record
