"""What the engine says, in the reader's language. See `grading.sentences`."""

from django.utils.translation import gettext

from cies_app.punctuation import run_on
from grading.messages import Message, Part, parts_of
from grading.stored_messages import StoredMessage, from_text, read_message


def translated(message: StoredMessage) -> Message:
    """Takes a message as the engine gives it or as it is stored, and keeps its codes.

    A text without a code is looked up whole, so never pass a person's own text.
    """
    parts = parts_of(from_text(message) if isinstance(message, str) else read_message(message))
    return Message(run_on(_translated(part) for part in parts if part), parts)


def _translated(part: Part | str) -> str:
    return gettext(part) if isinstance(part, str) else gettext(part.wording) % part.values
