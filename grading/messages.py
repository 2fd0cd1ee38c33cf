"""English text that remembers the codes and values it was made from, so that it can be stored
without its wording, and be told again in another language."""

from collections.abc import Mapping
from typing import NamedTuple, Self


def translatable(text: str) -> str:
    """Only marks the text for the catalogues."""
    return text


class Part(NamedTuple):
    code: str
    wording: str
    values: Mapping[str, str]


class Message(str):
    """A part that is a plain string has no code. Joining by `+` or an f-string loses the parts."""

    parts: tuple[Part | str, ...]

    def __new__(cls, text: str, parts: tuple[Part | str, ...] = ()) -> Self:
        message = super().__new__(cls, text)
        message.parts = parts
        return message

    def __str__(self) -> Self:
        """So that it keeps its parts through code that calls `str`, as Django's errors do."""
        return self


def filled(code: str, wording: str, values: Mapping[str, object]) -> Message:
    """It keeps only the values that the wording has a blank for."""
    used = {name: str(each) for name, each in values.items() if f"%({name})s" in wording}
    return joined(wording and Part(code, wording, used))


def joined(*pieces: Part | str) -> Message:
    """The pieces, which may be messages themselves, with a space between them."""
    parts = tuple(part for piece in pieces if piece for part in parts_of(piece))
    texts = (part if isinstance(part, str) else part.wording % part.values for part in parts)
    return Message(" ".join(texts), parts)


def parts_of(piece: Part | str) -> tuple[Part | str, ...]:
    return piece.parts if isinstance(piece, Message) else (piece,)
