"""The text of a CSV file. Excel writes one in the computer's code page, and does not say which.

The Western and the Chinese one are read, unless the bytes could as well be another language.
"""

# ruff: noqa: RUF001, RUF003
import codecs
import re

_VOWELS, _LETTER = "aeiouáéíóúýäöü", r"[^\W\d_]"
_END = f"(?!{_LETTER})"
# Where Western spelling has each letter or sign. The byte of è is Czech's č, that of ñ Polish's ń
# and that of ý Turkish's ı, but those stand in other places.
WESTERN = re.compile(
    "|".join(
        (
            "[àáâäçéíîóôöúüß]",
            f"[šž](?=[{_VOWELS}])|(?<=[{_VOWELS}])š",
            "(?<=[aeiouéy])ë|ë(?=[aeiou])|(?<=[aeou])ï(?![aeiou])",
            f"(?<=[{_VOWELS}])ñ(?=[{_VOWELS}])|ã(?=[eo])|(?<=u)ã|õ(?=e)",
            f"(?<![aeoáíú])è(?=[b-df-hl-np-tv-z]+[eilru]|[ns]{_END})|(?<![aeiáíú])[èìù]{_END}",
            f"(?<![{_VOWELS}])(ò(?![{_VOWELS}])|[øæå](?![aiouáéíú]|e{_LETTER})|\\bø(?=i))",
            f"ê(?=[mnqt][aeiur]|s?{_END}|nc|a)|(?<=o)û|œ(?=[iu])",
            f"(?<=[\\dnm])[ºª]{_END}|(?<!{_LETTER})([£¹³¼¾]{_END}|[¿¡](?={_LETTER}))",
            "(?<![a-z])[–—]|[–—](?![a-z])|[‘’‚“”„«»…•·§©®™€°±×÷²½µ´]",
        )
    )
)
# Icelandic's own letters have the bytes of Turkish ones.
ICELANDIC_LETTERS, ICELANDIC_NAME = re.compile("[ðýþæ]"), "dóttir"
NO_LATIN_WORD = re.compile(r"[^\x00-\x7f]{4}|(?<![a-z])[^\x00-\x7f][à-ÿ]{1,2}(?![a-z])")
# A few names have characters that GB2312 lacks. Most other scripts, read as GBK, have many.
MOST_RARE_CHINESE = 0.1
COMMON_CHINESE = re.compile(rb"[\xa1-\xa3\xb0-\xf7]")
WORD = re.compile(r"[^\x00-@\[-`{-\x7f]+")
# A word in each of the code pages whose bytes can all be common Chinese characters. No Korean word
# begins with what the commonest Chinese surnames turn into.
NOT_CHINESE = {
    "euc_kr": re.compile("(?![냈쟀뼝벋쯩졺벴됩톼꽐탸뗘])[가-힣·A-Za-z]+"),
    "cp1250": re.compile(r"(?!.*[^A-Za-z]{5}).*[A-Za-z].*"),
    "cp1251": re.compile("[Ѐ-Я]?[а-џ]+|[Ѐ-Я]+"),
    "cp1253": re.compile("[Ά-Ϋ]?[ά-ώ]+"),
}


def text_of(data: bytes) -> str | None:
    """None if it is no text, or if its code page is unclear."""
    is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = _decoded(data, "utf_16" if is_utf_16 else "utf_8_sig")
    if text is None:
        text = _western(data) or _chinese(data)
    return None if text is None or "\0" in text else text


def _decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _beyond_ascii(words: list[str]) -> set[str]:
    return {word for word in words if not word.isascii()}


def _western(data: bytes) -> str | None:
    if (text := _decoded(data, "cp1252")) is None:
        return None
    words = " ".join(_beyond_ascii(text.lower().split()))
    unexplained = WESTERN.sub("", words)
    if ICELANDIC_NAME in words:
        unexplained = ICELANDIC_LETTERS.sub("", unexplained)
    return text if unexplained.isascii() and not NO_LATIN_WORD.search(words) else None


def _chinese(data: bytes) -> str | None:
    if (text := _decoded(data, "gbk")) is None:
        return None
    for encoding, word in NOT_CHINESE.items():
        other = _decoded(data, encoding)
        if other and all(map(word.fullmatch, _beyond_ascii(WORD.findall(other)))):
            return None
    wide = [each for each in text if not each.isascii()]
    rare = sum(not COMMON_CHINESE.match(each.encode("gb2312", "ignore")) for each in wide)
    return text if rare <= MOST_RARE_CHINESE * len(wide) else None
