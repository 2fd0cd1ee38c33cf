"""The ways to say a string of digits."""

import re
from contextlib import suppress
from functools import cache
from itertools import product

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import NoRuleForNumberError

SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
SCALES = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
HAN_DIGITS = "零一二三四五六七八九"
HAN_SCALES = {10**8: "亿", 10**4: "万", 1000: "千", 100: "百", 10: "十"}
HAN_NUMERALS = frozenset([*HAN_DIGITS, *HAN_SCALES.values(), "两"])
# A longer string is a code, and is read digit by digit.
MAX_DIGITS = 15
ROMAN = "(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})"


def either(*choices: str | set[str]) -> set[str]:
    """Each phrase that takes one from every set in turn."""
    sets = ({each} if isinstance(each, str) else each for each in choices)
    return {" ".join(filter(None, words)) for words in product(*sets)}


def roman_value(numeral: str) -> int:
    values = [{"I": 1, "V": 5, "X": 10}[letter] for letter in numeral]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))


def cardinals(number: int) -> set[str]:
    plain = _cardinal(number)
    ways = {plain, plain.replace(" and ", " ")}
    return ways | {re.sub("^one ", "a ", way) for way in ways}


def ordinals(number: int) -> set[str]:
    def ordinal(last: re.Match[str]) -> str:
        return IRREGULAR_ORDINALS.get(last[0]) or re.sub("y$", "ie", last[0]) + "th"

    return {re.sub(r"\w+$", ordinal, way) for way in cardinals(number)}


def second_pair(digits: str) -> set[str]:
    """The end of a year or of a time: "oh five", "thirty", "hundred"."""
    if digits == "00":
        return {"hundred"}
    return either("oh" if digits[0] == "0" else "", cardinals(int(digits)))


def english_number(numeral: str) -> set[str]:
    """As an amount, and where it can be one, as a year or a code."""
    whole, _, decimals = numeral.replace(",", "").partition(".")
    if len(whole) > MAX_DIGITS:
        return _digit_by_digit(whole + decimals)
    ways = cardinals(int(whole or 0))
    if int(whole or 0) == 0:
        ways |= {"oh", "nought"} | ({""} if decimals else set())
    if decimals:
        after = _digit_by_digit(decimals) | _digit_by_digit(decimals.rstrip("0") or "0")
        if len(decimals) == 2 and decimals[0] != "0":
            after |= cardinals(int(decimals))
        halves = either(ways, "and a half") if decimals == "5" else set()
        return either(ways, "point", after) | halves
    if len(whole) > 2 or whole[0] == "0":
        ways |= _digit_by_digit(whole)
    if len(whole) in (3, 4) and whole[0] != "0":
        ways |= either(cardinals(int(whole[:-2])), second_pair(whole[-2:]))
    return ways


def mandarin_number(numeral: str) -> set[str]:
    whole, _, decimals = numeral.replace(",", "").partition(".")
    if len(whole) > MAX_DIGITS:
        return {_han_digits(whole + decimals)}
    plain = re.sub("^一十", "十", _han_cardinal(int(whole or 0)))
    ways = {plain, re.sub("(?<![十零])二(?=[百千万亿])|^二$", "两", plain)}
    if decimals:
        return either(ways, "点", {_han_digits(decimals), _han_digits(decimals.rstrip("0") or "0")})
    # 一百五 is 150.
    ways |= {re.sub("(?<=[百千万][一二三四五六七八九])[十百千]$", "", way) for way in ways}
    if len(whole) > 2:
        ways |= {_han_digits(whole), _han_digits(whole).replace("一", "幺")}
    return ways


def number_in(language: str, numeral: str) -> set[str]:
    """A whole number outside English, in each gender and case, and as a year."""
    if not re.fullmatch(f"[0-9]{{1,{MAX_DIGITS}}}", numeral) or language == "en":
        return set()
    if language == "zh":
        return mandarin_number(numeral)
    ways: set[str] = set()
    for purpose in (FormatPurpose.CARDINAL, FormatPurpose.YEAR):
        # Unicode's rules lack some languages, and the years of others.
        with suppress(ValueError, NoRuleForNumberError):
            spelt = _spelling_rules(language).format_number(int(numeral), purpose)
            ways.update(spelt.text_by_ruleset.values())
    return ways


@cache
def _spelling_rules(language: str) -> RbnfEngine:
    return RbnfEngine.for_language(language)


def _cardinal(number: int) -> str:
    for size, name in SCALES.items():
        if number >= size:
            count, rest = divmod(number, size)
            after = f"{' and' if rest < 100 else ''} {_cardinal(rest)}" if rest else ""
            return f"{_cardinal(count)} {name}{after}"
    if number < len(SMALL):
        return SMALL[number]
    tens, rest = divmod(number, 10)
    return TENS[tens - 2] + (f" {SMALL[rest]}" if rest else "")


def _digit_by_digit(digits: str) -> set[str]:
    plain = " ".join(SMALL[int(digit)] for digit in digits)
    return {plain, plain.replace("zero", "oh")}


def _han_cardinal(number: int) -> str:
    for size, name in HAN_SCALES.items():
        if number >= size:
            count, rest = divmod(number, size)
            after = ("零" if rest < size // 10 else "") + _han_cardinal(rest) if rest else ""
            return _han_cardinal(count) + name + after
    return HAN_DIGITS[number]


def _han_digits(digits: str) -> str:
    return "".join(HAN_DIGITS[int(digit)] for digit in digits)
