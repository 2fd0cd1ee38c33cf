"""An assessment as a site stores it. The fields' annotations drive both writing and reading."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from grading.assessment import Assessment
from grading.messages import Message
from grading.stored.messages import StoredMessage, read_message, store_message

# Format 1 had no number, and held finished English sentences.
ASSESSMENT_FORMAT = 2

# By exact type, since a message is a subclass of str.
SCALARS = frozenset({NoneType, bool, int, float, str})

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


def as_json(value: Any, write: Callable[[Message], Any] = str) -> Any:
    """Dataclasses become dicts and tuples lists. Each message goes through `write`."""
    if type(value) is dict or hasattr(value, "__dataclass_fields__"):
        entries = (value if type(value) is dict else vars(value)).items()
        return {k: v if type(v) in SCALARS else as_json(v, write) for k, v in entries}
    if isinstance(value, tuple | list):
        return [each if type(each) in SCALARS else as_json(each, write) for each in value]
    return write(value) if isinstance(value, Message) else value


def from_json(stored: Any, kind: Any, render: Render = read_message) -> Any:
    return stored if type(stored) in SCALARS else _reader(kind, render)(stored)


@cache
def _reader(kind: Any, render: Render) -> Callable[[Any], Any]:
    """Made once for each type, and given no scalars: an hour's talk has ten thousand words."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _reader(inner[0], render)
    if origin is tuple:
        read = _reader(inner[0], render)
        return lambda items: tuple(
            [each if type(each) in SCALARS else read(each) for each in items]
        )
    if origin is dict:
        return lambda items: {key: from_json(each, inner[1], render) for key, each in items.items()}
    return _record_reader(kind, render) if is_dataclass(kind) else render


def _record_reader(kind: Any, render: Render) -> Callable[[dict[str, Any]], Any]:
    readers = {name: _reader(hint, render) for name, hint in get_type_hints(kind).items()}
    names = readers.keys()

    def read(entries: dict[str, Any]) -> Any:
        if entries.keys() != names or not SCALARS.issuperset(map(type, entries.values())):
            known = ((name, each) for name, each in entries.items() if name in names)
            return kind(**{k: v if type(v) in SCALARS else readers[k](v) for k, v in known})
        # As pickle does it, which is faster than a frozen dataclass's __init__.
        record = object.__new__(kind)
        record.__dict__.update(entries)
        return record

    return read
