"""The languages that a transcript can be made in."""

from faster_whisper.tokenizer import _LANGUAGE_CODES

from grading.languages import primary_language

# Cantonese came with a later Whisper than the one in use.
LANGUAGES = frozenset(_LANGUAGE_CODES) - {"yue"}


def language_code(name: str) -> str:
    """`en` for `en`, `EN` and `en-GB`."""
    code = primary_language(name)
    if code not in LANGUAGES:
        raise ValueError(f"{name!r} is not a known language; give its code, such as en, de or zh")
    return code
