"""From the lines on a slide to its paragraphs in reading order, and its title."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from grading.languages import HAN, join_words
from grading.vision.geometry import Box

_BULLET = re.compile(r"^(?:[•·●○◦▪■□◆◇▶►➢➤✓√❖]|[-–*>](?=\s))\s*")  # noqa: RUF001
# What goes on from the line before begins with a small letter or a Chinese character.
_GOES_ON = re.compile(rf"[a-zà-ÿ]+\b(?![.)] )|[{HAN}]")
_ENDED = re.compile(r"[.?!:;。？！：；]$")  # noqa: RUF001
# In heights of a line.
MAX_LINE_GAP, MAX_INDENT, MIN_WRAPPED_WIDTH, RAGGED_EDGE = 0.5, 2.0, 7.0, 4.0
MIN_HEIGHT_RATIO = 0.7
TITLES_ABOVE = 0.5  # of the picture's height
MAX_TITLE_CHARACTERS = 80


@dataclass(frozen=True)
class Line:
    text: str
    box: Box


def paragraphs(lines: Iterable[Line]) -> list[Line]:
    """Without bullets. Each has the box of its first line."""
    ordered = _in_rows([line for line in lines if re.search(r"\w", line.text)])
    groups: list[list[Line]] = []
    for line in ordered:
        if wrapped := next((g for g in groups if _wraps(g[-1], line, ordered)), None):
            wrapped.append(line)
        else:
            groups.append([line])
    return [
        Line(_BULLET.sub("", join_words(line.text for line in group)), group[0].box)
        for group in groups
    ]


def title_of(slide: Sequence[Line], on_most_slides: Collection[str] = ()) -> str:
    """The first of the large paragraphs in the upper half, if it is short enough for a title."""
    worded = [
        each
        for each in slide
        if re.search(r"[^\W\d]{2}", each.text) and each.text not in on_most_slides
    ]
    upper = [each for each in worded if each.box.y < TITLES_ABOVE] or worded
    least = MIN_HEIGHT_RATIO * max((each.box.height for each in upper), default=0)
    title = next((each.text for each in upper if each.box.height >= least), "")
    return title if len(title) <= MAX_TITLE_CHARACTERS else ""


def _in_rows(lines: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if rows and line.box.centre[1] < rows[-1][0].box.bottom - rows[-1][0].box.height / 6:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.box.x)]


def _wraps(above: Line, below: Line, lines: list[Line]) -> bool:
    one, other, height = above.box, below.box, above.box.height
    if _ENDED.search(above.text) or not _GOES_ON.match(below.text):
        return False
    margin = max(each.box.right for each in lines if abs(each.box.x - one.x) <= MAX_INDENT * height)
    return (
        one.centre[1] < other.y <= one.bottom + MAX_LINE_GAP * height
        and abs(other.x - one.x) <= MAX_INDENT * height
        and MIN_HEIGHT_RATIO <= other.height / height <= 1 / MIN_HEIGHT_RATIO
        and one.width >= MIN_WRAPPED_WIDTH * height
        and one.right >= margin - RAGGED_EDGE * height
    )
