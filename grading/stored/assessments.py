"""An assessment as a site stores it. The fields' annotations drive both writing and reading."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from grading.assessment import Assessment
from grading.messages import Message
from grading.runtime.records import SCALARS, read
from grading.stored.messages import StoredMessage, read_message, store_message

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


def as_json(value: Any, write: Callable[[Message], Any] = str) -> Any:
    """Dataclasses become dicts and tuples lists. Each message goes through `write`."""
    if type(value) is dict or hasattr(value, "__dataclass_fields__"):
        entries = (value if type(value) is dict else vars(value)).items()
        return {k: v if type(v) in SCALARS else as_json(v, write) for k, v in entries}
    if isinstance(value, tuple | list):
        return [each if type(each) in SCALARS else as_json(each, write) for each in value]
    return write(value) if isinstance(value, Message) else value


def from_json(stored: Any, kind: Any, render: Render = read_message) -> Any:
    return read(stored, kind, render)
