"""A scale's levels and a rubric as teachers type or paste them: best first."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.scheme import RubricRow

COLON = re.compile("[:\N{FULLWIDTH COLON}]")
# A comma between digits is a decimal mark, unless nothing else separates the levels.
SEPARATOR = "[;|\t\n、\N{FULLWIDTH COMMA}\N{FULLWIDTH SEMICOLON}]"
COMMA = r"(?<!\d),|,(?!\d)"
BULLETS = "-*•\N{EN DASH}—"
BULLET = re.compile(rf"[{BULLETS}]\s*(?=\S)")


@dataclass
class _Typed:
    line: str
    levels: list[tuple[str, str]] = field(default_factory=list)


def _tidy(text: str) -> str:
    return " ".join(text.split())


def read_levels(text: str) -> tuple[str, ...]:
    """Worst first, as a scheme holds them."""
    pieces = re.split(f"{SEPARATOR}|{COMMA}", text)
    if len(pieces) == 1:
        pieces = text.split(",")
    return tuple(filter(None, map(_tidy, reversed(pieces))))


def write_levels(levels: Sequence[str]) -> str:
    # A lone "2,5" needs a separator after it to stay one level.
    return ", ".join(reversed(levels)) + (";" if len(levels) == 1 and "," in levels[0] else "")


def _row(title: str, levels: Sequence[tuple[str, str]]) -> RubricRow:
    names = tuple(_tidy(name) for name, _description in reversed(levels))
    described = tuple(_tidy(description) for _name, description in reversed(levels))
    return RubricRow(_tidy(title), names, described if any(described) else ())


def _halves(text: str) -> tuple[str, str]:
    before, after, *_rest = *COLON.split(text, maxsplit=1), ""
    return before, after


def read_rubric(text: str) -> tuple[RubricRow, ...]:
    """`Title: level, level`, or a title with `- level: description` lines, or a pasted table."""
    lines = [line for line in text.replace("\ufeff", "").splitlines() if line.strip()]
    if len(lines) > 1 and lines[0].rstrip().count("\t") > 1 and not COLON.search(lines[0]):
        return _read_table(text)
    typed: list[_Typed] = []
    for line in map(str.strip, lines):
        if not (bullet := BULLET.match(line)):
            typed.append(_Typed(line))
        elif typed:
            typed[-1].levels.append(_halves(line[bullet.end() :]))
        else:
            raise ValidationError(_("Put the row's title above “%(line)s”.") % {"line": line[:80]})
    rows = []
    for each in typed:
        if each.levels:
            rows.append(_row(each.line.rstrip(":\N{FULLWIDTH COLON}"), each.levels))
        else:
            title, levels = _halves(each.line)
            rows.append(RubricRow(_tidy(title), read_levels(levels)))
    return tuple(rows)


def _read_table(text: str) -> tuple[RubricRow, ...]:
    """Levels across the top, and a title and its descriptions in each row."""
    records = csv.reader(io.StringIO(text, newline=None), delimiter="\t")
    header, *body = (cells for cells in records if "".join(cells).strip())
    levels = [cell for cell in header[1:] if cell.strip()]
    if not body or any("".join(cells[len(levels) + 1 :]).strip() for cells in body):
        raise ValidationError(_("Name each level in the table's first row, above its column."))
    # A colon would end a level's name when the rubric is next shown as text.
    levels = [COLON.sub(" ", level) for level in levels]
    blanks = [""] * len(levels)
    return tuple(
        _row(title.lstrip(f"{BULLETS} "), list(zip(levels, cells + blanks, strict=False)))
        for title, *cells in body
    )


def write_rubric(rows: Sequence[RubricRow]) -> str:
    """Which `read_rubric` reads back the same."""
    blocks = []
    for row in rows:
        short = f"{row.title}: {write_levels(row.levels)}"
        wording = RubricRow(row.title, row.levels, row.descriptions)
        if not BULLET.match(short) and read_rubric(short) == (wording,):
            blocks.append(short)
            continue
        described = zip(row.levels, row.descriptions or [""] * len(row.levels), strict=True)
        lines = [f"- {name}: {text}" if text else f"- {name}" for name, text in described]
        blocks.append("\n".join([row.title, *reversed(lines), ""]))
    return "\n".join(blocks).strip()
