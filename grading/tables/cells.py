"""What one cell shows, and the number that a text stands for."""

import re
import unicodedata
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from math import nan

NUMBER = re.compile(r"([+-]?(?:\d{1,20}(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,2})?) ?(%?)分?")
# A long ID that a spreadsheet has saved as 2.02411E+11.
ROUNDED = re.compile(r"'?\d([.,]\d+)?e\+\d+", re.IGNORECASE)
# All that a spreadsheet keeps of a number.
DIGITS = Context(prec=15, rounding=ROUND_HALF_UP)
# The pieces of a number format (ECMA-376, 18.8.31): a text, a padding, a colour, one character.
PIECE = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|.')
PLACES = ("0", "#", "?")
LONGEST_FORMAT = 60


def shown(value: object, number_format: str | None) -> str:
    """A workbook's cell with its leading zeros, decimals and per cent sign.

    Thousands are not grouped, since a comma would pass for a decimal mark.
    """
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if not isinstance(value, int | float):
        return str(value)
    pieces = _pieces(number_format or "")
    if not pieces or not abs(value) < 10**DIGITS.prec:
        return f"{value:.{DIGITS.prec}g}"
    return _formatted(DIGITS.create_decimal(value) * (100 if "%" in pieces else 1), pieces)


@lru_cache(maxsize=256)
def _pieces(number_format: str) -> tuple[str, ...]:
    """Of the part for positive numbers. None for a general, scientific or fractional format."""
    pieces = [*PIECE.findall(number_format[:LONGEST_FORMAT]), ";"]
    kept = tuple(p for p in pieces[: pieces.index(";")] if p[0] not in "_*[,")
    return kept if {*kept} & {*PLACES} and not {*kept} & {"E", "e", "/"} else ()


def _formatted(value: Decimal, pieces: tuple[str, ...]) -> str:
    point = pieces.index(".") if "." in pieces else len(pieces)
    before, after = pieces[:point], pieces[point + 1 :]
    decimals = sum(piece in PLACES for piece in after)
    steps = abs(value).scaleb(decimals).to_integral_value(ROUND_HALF_UP)
    whole, fraction = divmod(int(steps), 10**decimals)
    digits = str(whole).zfill(before.count("0"))
    first = next((at for at, piece in enumerate(before) if piece in PLACES), None)
    text = ""
    # From the right, and the first place takes all the digits that are left.
    for at, piece in reversed(list(enumerate(before))):
        if piece not in PLACES:
            text = _literal(piece) + text
        elif at == first:
            text, digits = digits + text, ""
        else:
            text, digits = digits[-1:] + text, digits[:-1]
    tail = str(fraction).zfill(decimals).rstrip("0").ljust(after.count("0"), "0")
    ending = "".join(_literal(piece) for piece in after if piece not in PLACES)
    return f"{'-' if value < 0 else ''}{text}{digits}{'.' if tail else ''}{tail}{ending}"


def _literal(piece: str) -> str:
    return piece.strip('"').removeprefix("\\")


def folded(text: str) -> str:
    """The same whatever the letter case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=4096)
def number(cell: str) -> float:
    """NaN for what is not a number. A comma is a decimal mark: no rating runs to thousands."""
    found = NUMBER.fullmatch(folded(cell).replace("\N{MINUS SIGN}", "-").removeprefix("'"))
    if found is None:
        return nan
    # Rounded, since a spreadsheet's 0.1 + 0.2 is meant as 0.3.
    return round(float(found[1].replace(",", ".")) / (100 if found[2] else 1), 12)


def is_percentage(cell: str) -> bool:
    return cell.endswith(("%", "\N{FULLWIDTH PERCENT SIGN}"))
