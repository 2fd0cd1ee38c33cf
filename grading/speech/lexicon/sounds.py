"""How words sound. An English phone is one character here, and a Mandarin syllable its pinyin."""

import re
from functools import cache, lru_cache
from pathlib import Path

from grading.languages import HAN
from grading.runtime.model_cache import cached_model
from grading.runtime.pretrained import POCKETSPHINX_SHA256, POCKETSPHINX_VERSION
from grading.runtime.wheels import unpack_wheel

# The CMU Pronouncing Dictionary, as its makers ship it. To install their package, some Pythons
# would need a compiler.
DICTIONARY_FILE = "cmudict-en-us.dict"
VOWELS = {
    **{"AA": "A", "AE": "Æ", "AH": "Ə", "AO": "Ɔ", "AW": "Ä", "AY": "Å", "EH": "E", "ER": "Ë"},
    **{"EY": "É", "IH": "I", "IY": "Í", "OW": "O", "OY": "Ø", "UH": "U", "UW": "Ú"},
}
PHONES = VOWELS | {
    "CH": "Č",
    "DH": "Ð",
    "HH": "H",
    "JH": "J",
    "NG": "Ŋ",
    "SH": "Š",
    "TH": "Þ",
    "ZH": "Ž",
}
# The usual sounds of letters, for a word that the dictionary lacks. The first that fits is taken.
SPELLING_RULES = {
    r"(?<=[^aeiou])(?<=...)e$|^[kp](?=n)|^p(?=s)|^w(?=r)|(?<=[aeiou])g?h(?![aeiou])": "",
    r"[ts]ion": "ŠƏN",
    r"qu": "KW",
    r"s?ch(?=[lr])|ck|c(?![eiyh])|q": "K",
    r"t?ch": "Č",
    r"sc?h": "Š",
    r"th": "Þ",
    r"ph": "F",
    r"wh": "W",
    r"ng(?![aeiouy])": "Ŋ",
    r"s?c": "S",
    r"x": "KS",
    r"[eiu]r(?![aeiouy])": "Ë",
    r"e[ea]|ie|[iy]$": "Í",
    r"oo|ou|ew": "Ú",
    r"[ae][iy]": "É",
    r"y(?![aeiou])": "I",
}
_SPELLING = re.compile("|".join(f"({rule})" for rule in SPELLING_RULES))
# Any vowel for any other, and consonants that differ only in voice or little else.
_BLURRED = str.maketrans(
    dict.fromkeys(VOWELS.values(), "A") | dict(zip("BDGVZŽJÐÞŊ", "PTKFSŠČSSN", strict=True))
)


@lru_cache(maxsize=8192)
def pronunciations(word: str) -> tuple[str, ...]:
    """Of a word in lower case, or of a Chinese character with its tone. Empty if unknown."""
    if re.fullmatch(f"[{HAN}]", word):
        from pypinyin import Style, pinyin

        return tuple(pinyin(word, Style.TONE3, heteronym=True, neutral_tone_with_five=True)[0])
    listed = load_dictionary().get(word, ())
    return tuple("".join(PHONES.get(phone, phone) for phone in each.split()) for each in listed)


@lru_cache(maxsize=8192)
def likely_sound(word: str) -> str:
    """Without tones, and without the contrasts that many speakers of Mandarin do not make."""
    if known := pronunciations(word):
        return re.sub(r"\d|(?<=[zcs])h|(?<=n)g", "", known[0])
    return sound_from_spelling(word)


def sound_from_spelling(word: str) -> str:
    sounds = list(SPELLING_RULES.values())
    single = re.sub(r"([^aeiou\d])\1", r"\1", word)
    return _SPELLING.sub(lambda match: sounds[(match.lastindex or 1) - 1], single).upper()


def blurred(sound: str) -> str:
    return sound.translate(_BLURRED)


@cache
def load_dictionary() -> dict[str, tuple[str, ...]]:
    folder = cached_model(f"pocketsphinx-{POCKETSPHINX_VERSION}", _unpack)
    entries: dict[str, tuple[str, ...]] = {}
    for line in (folder / DICTIONARY_FILE).read_text("utf-8").splitlines():
        head, _, sounds = line.partition(" ")
        word = head.partition("(")[0]
        entries[word] = (*entries.get(word, ()), sounds)
    return entries


def _unpack(folder: Path) -> None:
    members = {DICTIONARY_FILE: f"pocketsphinx/model/en-us/{DICTIONARY_FILE}"}
    unpack_wheel(f"pocketsphinx=={POCKETSPHINX_VERSION}", POCKETSPHINX_SHA256, members, folder)
