"""Points and percentages, as people type them and as pages write them. They keep two decimals."""

import re
from decimal import ROUND_HALF_UP, Decimal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

HUNDREDTH = Decimal("0.01")
MINUS = "\N{MINUS SIGN}"
# Not NFKC, which would turn 17½ into 171/2.
_PLAIN = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | {MINUS: "-", "\N{EN DASH}": "-", "。": ".", "½": ".5", "¼": ".25", "¾": ".75"}
    | dict.fromkeys("\u200b\u200e\u200f\ufeff", "")
)
NUMBER = r"(?:\d{1,9}(?:[.,]\d{0,20})?|[.,]\d{1,20})"
POINTS_WORD = r"(?:points?|pts?\.?|marks?|分)"
_TYPED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<number>{NUMBER}) ?"
    rf"(?:(?P<percent>%)|(?:(?:/|out of|of) ?(?P<out_of>{NUMBER}))? ?{POINTS_WORD}?)",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """With one space for any run of them, and full-width signs as their ASCII forms."""
    return " ".join(text.translate(_PLAIN).split())


def rounded(number: Decimal | int) -> Decimal:
    """To two decimals with a half going up, and without zeros at the end."""
    text = f"{Decimal(number).quantize(HUNDREDTH, ROUND_HALF_UP):zf}"
    return Decimal(text.rstrip("0").rstrip("."))


def json_number(number: Decimal) -> int | float:
    """A float prints two decimals exactly."""
    return int(number) if number == int(number) else float(number)


def signed(number: Decimal) -> str:
    return f"{MINUS if number < 0 else '+'}{rounded(abs(number))}"


def decimal_in(digits: str) -> Decimal:
    """Of text that matches `NUMBER`."""
    return Decimal(digits.replace(",", "."))


def read_points(text: str, out_of: Decimal | None = None) -> Decimal:
    """Such as 17, -0,5 or 17 points. With `out_of`, 17/20 and 85% are read too."""
    typed = _TYPED.fullmatch(plain(text))
    if not typed or (out_of is None and (typed["percent"] or typed["out_of"])):
        refusal = _("“%(text)s” is not a number. Type one such as 17 or 17.5.")
        raise ValidationError(refusal % {"text": text.strip()[:30]})
    # This also keeps a thousand, typed as 1,000, from being read as 1.
    if re.search(r"[.,]\d{3}", typed["number"]):
        refusal = _("“%(text)s” has more than two decimals.")
        raise ValidationError(refusal % {"text": text.strip()[:30]})
    if typed["out_of"] and decimal_in(typed["out_of"]) != out_of:
        refusal = _("This assignment is out of %(most)s, and not %(typed)s.")
        raise ValidationError(refusal % {"most": out_of, "typed": typed["out_of"]})
    number = decimal_in(typed["sign"] + typed["number"])
    return rounded(number * out_of / 100 if out_of and typed["percent"] else number)


def read_percent(text: str) -> Decimal:
    return read_points(text, Decimal(100))
