"""Who may see each part of an assessment. A field that names nobody is shown to nobody."""

from dataclasses import is_dataclass, replace
from enum import IntEnum
from functools import cache
from typing import Any, TypeVar, get_type_hints

Record = TypeVar("Record")


class SeenBy(IntEnum):
    """Each also sees all that those above it in this list see."""

    # What anyone who watches perceives. A marker sees this much while the verdict is hidden.
    VIEWER = 1
    # What the recording holds, which a student sees after release and in practice.
    STUDENT = 2
    # The verdict and all that argues for it.
    MARKER = 3


@cache
def open_fields(kind: Any, audience: SeenBy) -> tuple[str, ...]:
    """A record that names no audience at all, such as a word, is shown whole or not at all."""
    hints = get_type_hints(kind, include_extras=True)
    named = {name: hint.__metadata__[0] for name, hint in hints.items() if _is_annotated(hint)}
    return tuple(name for name in named if named[name] <= audience) if named else tuple(hints)


def _is_annotated(hint: Any) -> bool:
    return hasattr(hint, "__metadata__")


def shown_to(audience: SeenBy, record: Record) -> Record:
    """A copy whose closed fields are empty, or `None` where they hold no collection."""
    if not is_dataclass(record) or isinstance(record, type):
        return record
    shown = open_fields(type(record), audience)
    values = {
        name: shown_to(audience, value) if name in shown else _emptied(value)
        for name, value in vars(record).items()
    }
    return replace(record, **values)


def _emptied(value: Any) -> Any:
    return type(value)() if isinstance(value, tuple | dict) else None
