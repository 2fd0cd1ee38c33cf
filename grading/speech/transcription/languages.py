"""The languages that a transcript can be made in."""

from faster_whisper.tokenizer import _LANGUAGE_CODES

from grading.languages import language_codes, primary_language, wants_traditional

# Cantonese came with a later Whisper than the one in use.
LANGUAGES = frozenset(_LANGUAGE_CODES) - {"yue"}


def checked_languages(tags: str) -> str:
    """`en,zh-Hant` for `EN-GB, zh_TW`: only Mandarin keeps more than its code, for its script."""
    for tag in tags.split(","):
        if primary_language(tag) not in LANGUAGES:
            raise ValueError(
                f"{tag!r} is not a known language; give its code, such as en, de or zh"
            )
    mandarin = "zh-Hant" if wants_traditional(tags) else "zh"
    return ",".join(mandarin if code == "zh" else code for code in language_codes(tags))
