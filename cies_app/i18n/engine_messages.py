"""What the engine says, in the reader's language. See `grading.sentences`."""

from typing import Any

from django.utils.translation import gettext

from cies_app.i18n.punctuation import run_on
from grading.assessment import Problem
from grading.messages import Message, Part, parts_of
from grading.stored.assessments import as_json, from_json, read_assessment
from grading.stored.messages import StoredMessage, from_text, read_message


def translated(message: StoredMessage) -> Message:
    """Takes a message as the engine gives it or as it is stored, and keeps its codes.

    A text without a code is looked up whole, so never pass a person's own text.
    """
    parts = parts_of(from_text(message) if isinstance(message, str) else read_message(message))
    return Message(run_on(_translated(part) for part in parts if part), parts)


def _translated(part: Part | str) -> str:
    return gettext(part) if isinstance(part, str) else gettext(part.wording) % part.values


def in_sentences(columns: dict[str, Any]) -> dict[str, Any]:
    """A row for an export, whose reader has no catalogue to look codes up in."""
    readers: dict[str, Any] = {
        "result": read_assessment,
        "early_problems": lambda stored: from_json(stored, tuple[Problem, ...]),
        "refusal": from_text,
    }
    return columns | {
        name: as_json(read(columns[name])) for name, read in readers.items() if columns.get(name)
    }
