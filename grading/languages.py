"""Languages' tags and how their words are written out. Loads no transcriber."""

import re
from collections.abc import Iterable

# Those that the default model writes down well enough to grade; docs/models/speech.md says why.
OFFERED_LANGUAGES = ("en", "zh", *"ca de es fr id it nl pl pt ru sv tr uk".split())  # noqa: SIM905
# Chinese characters and their punctuation, as the inside of a character class.
HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
WIDE_PUNCTUATION = "\u3001-\u3006\u3008-\u3011\uff01-\uff0f\uff1a-\uff1f"
_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}{WIDE_PUNCTUATION}]) | (?=[{HAN}{WIDE_PUNCTUATION}])")


def primary_language(tag: str) -> str:
    """`en` for `en`, `EN` and `en-GB`."""
    return _subtags(tag)[0]


def language_codes(tags: str) -> tuple[str, ...]:
    """`("en", "zh")` for `en-GB, zh-Hant`."""
    return tuple(dict.fromkeys(map(primary_language, tags.split(","))))


def wants_traditional(tags: str) -> bool:
    """Whether Mandarin is to be written in Traditional characters: `zh-Hant`, `zh-TW`, `zh-HK`."""
    return any(
        code == "zh" and "hans" not in rest and not {"hant", "tw", "hk", "mo"}.isdisjoint(rest)
        for code, *rest in map(_subtags, tags.split(","))
    )


def pace_measure(language: str | None) -> str:
    return "characters_per_minute" if language == "zh" else "words_per_minute"


def join_words(words: Iterable[str]) -> str:
    """A line of text: spaces between words, and none beside a Chinese character."""
    return _SPACE_IN_CHINESE.sub("", " ".join(words))


def _subtags(tag: str) -> list[str]:
    return tag.strip().lower().replace("_", "-").split("-")
