"""How English says what it writes in figures, signs and short forms."""

import re
from collections.abc import Callable

from grading.speech.lexicon import abbreviations as short
from grading.speech.lexicon.numerals import (
    ROMAN,
    cardinals,
    either,
    english_number,
    ordinals,
    roman_value,
    second_pair,
)

NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
CURRENCY = f"[{re.escape(''.join(short.CURRENCIES))}]"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_DASH = "[-–]"  # noqa: RUF001
_MONTH = f"((?i:{'|'.join(f'{m}|{m[:3]}' for m in short.MONTHS)}|sept))(?![A-Za-z])"
_MAGNITUDE = f"(?i:{'|'.join([*short.MAGNITUDES.values(), *short.MAGNITUDES])})(?![A-Za-z])"

Rule = tuple[str, Callable[..., set[str]]]


def choices(listed: str) -> set[str]:
    return set(listed.split("|"))


def _day(day: str) -> set[str]:
    return either({"", "the"}, ordinals(int(day))) | cardinals(int(day))


def _in_month(days: set[str], month: str) -> set[str]:
    name = {each for each in short.MONTHS if each.startswith(month.lower())}
    return either(days, {"", "of"}, name) | either(name, days)


def _date(day: str, month: str) -> set[str]:
    return _in_month(_day(day), month)


def _days(first: str, last: str, month: str) -> set[str]:
    return _in_month(either(_day(first), {"", "to", "through"}, _day(last)), month)


def _years(century: str, first: str, last: str) -> set[str]:
    ends = english_number(last) | english_number(century + last)
    return either(english_number(century + first), {"", "to", "through"}, ends)


def _date_in_figures(first: str, second: str, year: str) -> set[str]:
    """Day or month may come first."""
    orders = [(d, int(m)) for d, m in ((first, second), (second, first)) if 1 <= int(m) <= 12]
    dates = {way for day, month in orders for way in _date(day, short.MONTHS[month - 1])}
    return either(dates | either(_number(first), _number(second)), english_number(year))


def _time(hour: str, minutes: str) -> set[str]:
    on_clock, after, past = int(hour) % 12 or 12, int(hour) % 12 + 1, int(minutes)
    hours = cardinals(int(hour)) | cardinals(on_clock)
    if past == 0:
        ways = either(hours, {"", "o'clock"}) | either(cardinals(int(hour)), "hundred")
        ways |= {0: {"midnight"}, 12: {"noon", "midday"}}.get(int(hour), set())
    else:
        quarter = {"quarter", "a quarter"}
        span = min(past, 60 - past)
        spans = either(cardinals(span), {"", "minutes"}) | {15: quarter, 30: {"half"}}.get(
            span, set()
        )
        towards = either("past", hours) if past <= 30 else either("to", cardinals(after))
        ways = either(hours, second_pair(minutes)) | either(spans, towards)
    return either(ways, {"", "pm"}) if int(hour) > 12 else ways


def _fraction(above: str, below: str) -> set[str]:
    top, bottom = int(above), int(below)
    parts = {2: {"half"}, 4: {"quarter", "fourth"}}.get(bottom) or ordinals(bottom)
    if top == 1:
        ways = either({"one", "a", "an"}, parts) | (parts & {"half", "quarter"})
        ways |= {"half a", "half an"} if bottom == 2 else either({"a", "one"}, parts, "of a")
    else:
        ways = either(cardinals(top), {f"{part}s".replace("halfs", "halves") for part in parts})
    return ways | either(cardinals(top), {"", "over", "out of", "slash"}, cardinals(bottom))


def _money(sign: str, amount: str, magnitude: str | None) -> set[str]:
    name, cents = map(choices, short.CURRENCIES[sign][:2])
    size = short.MAGNITUDES.get((magnitude or "").lower(), magnitude or "")
    ways = either(english_number(amount), size, name)
    if not size and (split := re.fullmatch(r"(.+)\.(\d\d)", amount)):
        whole, rest = english_number(split[1]), cardinals(int(split[2]))
        ways |= either(whole, name, {"", "and"}, rest, {"", *cents})
        ways |= either(whole, name) if split[2] == "00" else set()
        ways |= either(rest, cents) if split[1] == "0" else set()
    return ways


def _number(numeral: str) -> set[str]:
    """The recogniser writes both "three thirty" and "three point three" as 3.30."""
    clock = re.fullmatch(r"([01]?\d|2[0-3])\.([0-5]\d)", numeral)
    pairs = re.fullmatch(r"(\d\d?)\.(\d\d)", numeral)
    ways = english_number(numeral) | (_time(*clock.groups()) if clock else set())
    return ways | (either(english_number(pairs[1]), second_pair(pairs[2])) if pairs else set())


def _roman(numeral: str) -> set[str]:
    value = roman_value(numeral)
    return {numeral} | cardinals(value) | either({"", "the"}, ordinals(value))


def _unit(symbol: str) -> set[str]:
    known = short.UNITS.get(symbol) or short.UNITS.get(symbol.lower().removesuffix("s"))
    names = choices(known[0]) if known else set()
    return names | {f"{name}s" for name in names}


def _power(symbol: str, power: str) -> set[str]:
    before, after = ("square", "squared") if power in "²2" else ("cubic", "cubed")
    return either(before, _unit(symbol)) | either(_unit(symbol) | {symbol}, after)


def _word(word: str) -> set[str]:
    lower = word.lower().replace(".", "")
    ways = {lower} | _unit(word) | choices(short.SHORT_FORMS.get(lower, lower))
    for ending, meant in short.CONTRACTIONS.items():
        if lower.endswith(ending):
            ways |= either(lower.removesuffix(ending), choices(meant))
    return ways


def _decade(numeral: str) -> set[str]:
    return {re.sub("y$", "ie", way) + "s" for way in english_number(numeral)}


# Tried in order at each place in a text. Those with a space span several written words.
RULES: tuple[Rule, ...] = (
    (rf"{_DAY}{_DASH}{_DAY} {_MONTH}", _days),
    (
        rf"{_MONTH}\.? {_DAY}{_DASH}{_DAY}(?!\w)",
        lambda month, *days: _days(days[0], days[1], month),
    ),
    (rf"{_DAY} {_MONTH}", _date),
    (r"^1 ([A-Za-z]+)$", lambda unit: either({"one", "a", "an"}, _word(unit))),
    (rf"{_MONTH}\.? {_DAY}(?![\w:])", lambda month, day: _date(day, month)),
    (r"(\d{4})-(\d\d)-(\d\d)", lambda year, month, day: _date_in_figures(day, month, year)),
    (r"(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)(?!\d)", _date_in_figures),
    (rf"(1\d|20)(\d\d){_DASH}(\d\d)(?!\d)", _years),
    (rf"(?:US)?({CURRENCY}) ?({NUMBER})(?: ?({_MAGNITUDE}))?", _money),
    (rf"({NUMBER}) ?({CURRENCY})(?!\d)", lambda amount, sign: _money(sign, amount, None)),
    (
        r"(\d{1,3}) (\d)/(\d\d?)(?![\d/])",
        lambda whole, *part: either(cardinals(int(whole)), "and", _fraction(*part)),
    ),
    (r"(\d{1,4})/(\d{1,4})(?!\d)", _fraction),
    (r"([01]?\d|2[0-4]):([0-5]\d)(?!\d)", _time),
    (r"(\d{1,9})(?:st|nd|rd|th)\b", lambda digits: ordinals(int(digits))),
    (r"(\d{1,3}0)'?s\b", lambda numeral: _decade(numeral) | either(_number(numeral), _unit("s"))),
    (r"(\d{1,3}(?: \d{3})+)(?!\d)", lambda digits: english_number(digits.replace(" ", ""))),
    (f"({NUMBER})", _number),
    (r"(?<=[\d%])[-–~](?=\W?\d)", lambda: {"", "to", "through", "and", "minus"}),  # noqa: RUF001
    (r"^[-–](?=\W?\d)", lambda: {"minus", "negative"}),  # noqa: RUF001
    (r"(?<=\d):(?=\d)", lambda: {"", "to"}),
    ("/", lambda: {"", "per", "a", "an", "or", "slash"}),
    (r"\.(?=[a-z]{2})", lambda: {"", "dot"}),
    (r"([A-Z][a-z]+) ([IVX])\b(?!')", lambda name, numeral: either(name, _roman(numeral))),
    (rf"({ROMAN})(?<=[IVX]{{2}})\b", _roman),
    (r"([kcm]?m|ft|in|s)([²³]|[23]\b)", _power),
    (r"(°(?: ?[CF]\b)?)", lambda symbol: _unit(symbol.replace(" ", ""))),
    (r"((?:[A-Za-z]\.)+[A-Za-z]\b|[^\W\d_²³]+(?:'[a-z]+)?)", _word),
    (r"(\S)", lambda sign: choices(short.SIGNS.get(sign, ("",))[0])),
)
