"""A message as it is stored: a list of codes with their values, or plain text if it has no code."""

import json
from typing import Any

from grading.messages import Message, Part, joined
from grading.registry import BOUNDS, WORDINGS
from grading.sentences import Template

StoredMessage = str | list[Any]

CODED = '[{"code": '
CATALOGUE = {
    **{template.name.lower(): template.value for template in Template},
    **{f"{name}.{key}": getattr(each, key) for name, each in BOUNDS.items() for key in WORDINGS},
}


def store_message(message: str) -> StoredMessage:
    if not isinstance(message, Message):
        return message
    return [
        part if isinstance(part, str) else {"code": part.code, "values": part.values}
        for part in message.parts
    ]


def read_message(stored: StoredMessage) -> str:
    """In today's wording. A code from a newer CIES stands for its own sentence."""
    if isinstance(stored, str):
        return stored
    return joined(*(each if isinstance(each, str) else _part(**each) for each in stored))


def _part(code: str, values: dict[str, str]) -> Part:
    return Part(code, CATALOGUE.get(code, code), values)


def to_text(message: str) -> str:
    """For a column of text. A message that opens without a code is kept as it reads."""
    text = json.dumps(store_message(message))
    return text if text.startswith(CODED) else message


def from_text(text: str) -> str:
    return read_message(json.loads(text)) if text.startswith(CODED) else text
