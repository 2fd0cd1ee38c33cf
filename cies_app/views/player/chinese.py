"""What a page needs to show Chinese text and to search it."""

import json
import re

from grading.languages import HAN

_CHARACTER = re.compile(f"[{HAN}]")


def has_chinese(text: str) -> bool:
    return bool(_CHARACTER.search(text))


def script_variants(text: str) -> str:
    """As JSON, the Simplified form of each Traditional character that could stand in `text`."""
    if not has_chinese(text):
        return "{}"
    # Here, so that a web process loads the tables only once it shows Mandarin.
    from grading.speech.chinese import simplified, traditional

    # Alone, a character can take another form than it does in a word.
    alone = " ".join(sorted(set(_CHARACTER.findall(text))))
    variants: dict[str, str] = {}
    for sample in (alone, text):
        plain = simplified(sample)
        for written in (sample, traditional(sample)):
            variants |= {
                one: other for one, other in zip(written, plain, strict=False) if one != other
            }
    return json.dumps(variants, ensure_ascii=False)
