"""JSON back into dataclasses. It goes by the asked type's annotations, so no stored code runs."""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

# The key of a stored class name.
KIND = "kind"
# By exact type, since a message is a subclass of str.
SCALARS = frozenset({NoneType, bool, int, float, str})

# Reads what is stored in a form of its own, such as a message or an array.
Other = Callable[[Any], Any]
Reader = Callable[[Any, Other], Any]


def read(stored: Any, kind: Any, other: Other) -> Any:
    """A field that was not stored gets its default, and one that is gone is passed over."""
    return stored if type(stored) in SCALARS else _reader(kind)(stored, other)


@cache
def _reader(kind: Any) -> Reader:
    """Made once for each type, and given no scalars: an hour's talk has ten thousand words."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        # Only among several records does a stored name count, so any other class can be renamed.
        named = {
            each.__name__: each for each in inner if isinstance(each, type) and is_dataclass(each)
        }
        if len(named) > 1:
            return lambda stored, other: read(stored, named[stored[KIND]], other)
        return _reader(next(each for each in inner if each is not NoneType))
    if origin is tuple and ... not in inner:
        return lambda items, other: tuple(
            read(*pair, other) for pair in zip(items, inner, strict=True)
        )
    if origin in (dict, Mapping):
        return lambda items, other: {k: read(v, inner[1], other) for k, v in dict(items).items()}
    if origin in (tuple, list, set, frozenset):
        read_item = _reader(inner[0])
        return lambda items, other: origin(
            [each if type(each) in SCALARS else read_item(each, other) for each in items]
        )
    return _record_reader(kind) if is_dataclass(kind) else lambda stored, other: other(stored)


def _record_reader(kind: Any) -> Reader:
    readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
    names = readers.keys()

    def read_record(entries: dict[str, Any], other: Other) -> Any:
        if dict.keys(entries) != names or not SCALARS.issuperset(map(type, entries.values())):
            known = ((name, each) for name, each in entries.items() if name in names)
            return kind(**{k: v if type(v) in SCALARS else readers[k](v, other) for k, v in known})
        # As pickle does it, which is faster than a frozen dataclass's __init__.
        record = object.__new__(kind)
        record.__dict__.update(entries)
        return record

    return read_record
