"""How Mandarin says what it writes in figures, signs and symbols of units."""

from grading.speech.lexicon import abbreviations as short
from grading.speech.lexicon.english import CURRENCY, NUMBER, Rule, choices
from grading.speech.lexicon.numerals import either, mandarin_number


def _time(hour: str, minutes: str) -> set[str]:
    hours = either(mandarin_number(hour) | mandarin_number(str(int(hour) % 12 or 12)), {"点", "时"})
    if minutes == "00":
        return either(hours, {"", "整", "钟"})
    exact = either({"", "零"} if minutes[0] == "0" else "", mandarin_number(minutes), {"", "分"})
    return either(hours, exact | {"15": {"一刻"}, "30": {"半"}, "45": {"三刻"}}.get(minutes, set()))


def _date(year: str, month: str, day: str) -> set[str]:
    years, months, days = map(mandarin_number, (year, month, day))
    return either(years, "年", months, "月", days, {"日", "号"})


def _money(sign: str, amount: str, magnitude: str) -> set[str]:
    ways = either(mandarin_number(amount), magnitude, choices(short.CURRENCIES[sign].mandarin))
    whole, _, cents = amount.partition(".")
    if sign == "¥" and cents:
        yuan = either(mandarin_number(whole), {"元", "块"})
        tenths = either(mandarin_number(cents[0]), {"", "角", "毛"})
        rest = either(mandarin_number(cents[1:]), {"", "分"}) if cents[1:].strip("0") else {""}
        ways |= either(yuan, tenths, rest) if int(cents) else yuan
    return ways


def _percent(low: str | None, high: str) -> set[str]:
    if low is None:
        return either("百分之", mandarin_number(high))
    return either(
        "百分之", mandarin_number(low), {"到", "至"}, {"", "百分之"}, mandarin_number(high)
    )


def _unit(symbol: str) -> set[str]:
    return {symbol} | choices(short.UNITS.get(symbol, ("", symbol))[1] or symbol)


RULES: tuple[Rule, ...] = (
    (r"(\d{4})[/.-](\d\d?)[/.-](\d\d?)(?!\d)", _date),
    (rf"({CURRENCY})({NUMBER}) ?([万亿]?)", _money),
    (rf"(?:({NUMBER})%?[-–~])?({NUMBER}) ?%", _percent),  # noqa: RUF001
    (
        r"(\d+)/(\d+)",
        lambda top, bottom: either(mandarin_number(bottom), "分之", mandarin_number(top)),
    ),
    (r"([01]?\d|2[0-4]):([0-5]\d)(?!\d)", _time),
    (f"({NUMBER})", mandarin_number),
    (r"(?<=\w)[-–~](?=\d)", lambda: {"", "到", "至", "减"}),  # noqa: RUF001
    (r"^[-–](?=\d)", lambda: {"负", "零下"}),  # noqa: RUF001
    (r"(?<=\d):(?=\d)", lambda: {"比"}),
    ("/", lambda: {"", "每"}),
    (r"([kcm]?m)[²2]", lambda symbol: either("平方", _unit(symbol))),
    (r"([kcm]?m)[³3]", lambda symbol: either("立方", _unit(symbol))),
    (r"(°[CF]?|[A-Za-zμΩ]+)", _unit),
    (r"(\w)", lambda character: {character}),
    (r"(\S)", lambda sign: choices(short.SIGNS.get(sign, ("", ""))[1])),
)
