"""Writing cut into the smallest pieces that a term can begin or end with."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from grading.features import HeardWord
from grading.languages import HAN
from grading.speech.chinese import simplified
from grading.speech.lexicon.english import NUMBER
from grading.speech.lexicon.lemmas import lemmas, second_lemmas
from grading.speech.lexicon.numerals import ROMAN, number_in, roman_value
from grading.speech.wording import letters

_LETTER = rf"[^\W\d_{HAN}]"
_TOKEN = re.compile(
    rf"[{HAN}&+%*]|(?:[A-Z]\.)+[A-Z]\b|(?<!\w)\.(?=[A-Za-z]{{2}})|{NUMBER}"
    rf"|(?:{_LETTER}|[^\x00-\u02ff\w\s\u2000-\uffff])+(?:#|\+\+)?"
)
_SIGNS = {"&": "and", "+": "plus", "%": "percent", "*": "star", ".": "dot"}
# A short word with a capital, as in "Dr." and "E. coli", ends no sentence.
_SENTENCE_END = re.compile(r"(?:[a-z]{4}|^[a-z]{2,3})\.\W?$|[?!。？！]\W?$")  # noqa: RUF001
_ENDING = re.compile(r"['’](?:s|ll|re|ve|d|m)\b")  # noqa: RUF001


class Token(NamedTuple):
    text: str  # as written, without full stops
    forms: frozenset[str]  # its lemmas and other spellings, in lower case and without accents
    word: HeardWord  # that it is part of
    after_space: bool
    opens_sentence: bool

    @property
    def plain(self) -> str:
        return folded(self.text)


def tokens_of(words: Sequence[HeardWord], language: str, *, heard: bool) -> list[Token]:
    """What was `heard` gets every lemma that it can have, and a term only its likeliest."""
    tokens: list[Token] = []
    opens = False
    for word in words:
        text = _ENDING.sub("", unicodedata.normalize("NFKC", word.word))
        for index, piece in enumerate(_TOKEN.findall(text)):
            piece = _SIGNS.get(piece) or re.sub(r",|(?<=[A-Z])\.", "", piece)
            forms = _forms(piece, word.language or language, heard)
            tokens.append(Token(piece, forms, word, not index, opens and not index))
            _join_sign(tokens)
        opens = bool(_SENTENCE_END.search(text))
    return tokens


@lru_cache(maxsize=16384)
def folded(text: str) -> str:
    bare = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(bare).casefold()


def _join_sign(tokens: list[Token]) -> None:
    """Makes one name of "C sharp" or "C plus plus", since neither is C."""
    for said, sign in ((["sharp"], "#"), (["plus", "plus"], "++")):
        first, *rest = tokens[-len(said) - 1 :]
        if re.fullmatch("[A-Zb-z]", first.text) and [each.plain for each in rest] == said:
            name = first.text + sign
            tokens[-len(said) - 1 :] = [first._replace(text=name, forms=frozenset({name.lower()}))]


@lru_cache(maxsize=16384)
def _forms(text: str, language: str, heard: bool) -> frozenset[str]:
    if re.fullmatch(f"[{HAN}]", text):
        return frozenset({text, simplified(text)})
    if len(text) > 1 and re.fullmatch(ROMAN, text):
        return frozenset({text.lower(), str(roman_value(text))})
    if capitals := re.fullmatch("([A-Z]{2,5})s?", text):
        # AIDS is no plural of "aid".
        return frozenset({text.lower(), capitals[1].lower()})
    if len(text) == 1 and unicodedata.name(text, "").startswith("GREEK"):
        # Unicode spells lambda without its b.
        name = unicodedata.name(text).split()[-1].lower().replace("lamda", "lambda")
        return frozenset({folded(text), name})
    if not text.isalpha():
        return frozenset(map(folded, {text, *map(letters, number_in(language, text))}))
    # Letters in a Mandarin talk are English.
    language = "en" if language == "zh" else language
    others = second_lemmas(text.lower()) if heard and language == "en" else ()
    return frozenset(map(folded, {*lemmas(text, language), *others}))
