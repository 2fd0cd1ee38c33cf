"""A scale's levels and a rubric as teachers type or paste them: best first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.forms.assignments.rubric_points import Level, WeightedRow, rows_of, without_figure
from cies_app.forms.assignments.rubric_tables import read_table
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


def _row(title: str, levels: Sequence[tuple[str, str]]) -> WeightedRow:
    named = [(*without_figure(name), description) for name, description in levels]
    name, weight = without_figure(title)
    return WeightedRow(name, [Level(each, text, points) for each, points, text in named], weight)


def _halves(text: str) -> tuple[str, str]:
    before, after, *_rest = *COLON.split(text, maxsplit=1), ""
    return before, after


def read_rubric(text: str, out_of: Decimal | None = None) -> tuple[RubricRow, ...]:
    """`Title: level, level`, or a title with `- level: description` lines, or a pasted table.

    Weights share `out_of` among the rows.
    """
    text = text.replace("\ufeff", "")
    lines = [line for line in text.splitlines() if line.strip()]
    headed = len(lines) > 1 and "\t" in lines[0] and not COLON.search(lines[0].split("\t")[0])
    if headed and any(line.rstrip().count("\t") > 1 for line in lines):
        return rows_of(read_table(text), out_of)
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
            rows.append(_row(title, [(name, "") for name in reversed(read_levels(levels))]))
    return rows_of(rows, out_of)
