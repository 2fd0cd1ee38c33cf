"""The engine's English messages, in the reader's language. See `grading.sentences`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext

from cies_app.punctuation import run_on
from grading.sentences import Template

END_OF_A_PART = re.compile(r"(?<=[.:])(?= )|\Z")
LISTS_OF_MESSAGES = ("problems", "checks", "advice", "moments")


def translated(message: str) -> str:
    """From a part that the catalogue lacks, it stays English. Never pass a person's own text."""
    parts = []
    while message:
        part, length = _first_part(message)
        parts.append(part)
        message = message[length + 1 :]
    return run_on(parts)


def translated_each(entries: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [{**entry, "message": translated(entry["message"])} for entry in entries]


def translated_result(result: Mapping[str, Any]) -> dict[str, Any]:
    return {
        **result,
        **{name: translated_each(result[name]) for name in LISTS_OF_MESSAGES},
        "reasons": [translated(reason) for reason in result["reasons"]],
    }


def _first_part(message: str) -> tuple[str, int]:
    """Its translation, and its length in the message."""
    for template in Template:
        if found := template.pattern.match(message):
            return gettext(template.value) % found.groupdict(), found.end()
    for end in reversed([found.end() for found in END_OF_A_PART.finditer(message)]):
        if (known := gettext(message[:end])) != message[:end]:
            return known, end
    return message, len(message)
