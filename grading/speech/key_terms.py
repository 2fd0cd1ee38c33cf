"""Whether a term was said, however the transcriber chose to write it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, product

from grading.features import HeardWord
from grading.languages import HAN
from grading.speech.chinese import simplified, traditional
from grading.speech.disfluencies import find_fillers
from grading.speech.lexicon.lemmas import FUNCTION_WORDS, is_english_word
from grading.speech.lexicon.numerals import HAN_NUMERALS, ROMAN
from grading.speech.lexicon.spoken import spoken_forms
from grading.speech.lexicon.tokens import Token, tokens_of
from grading.speech.mishearing import SoundIndex
from grading.speech.wording import standard_english

# "W H O" and "photo synthesis" are one word each.
MAX_TOKENS_JOINED = 6
# A longer word in capitals is only typed that way.
MAX_ACRONYM_LETTERS = 5
MAX_WORDINGS = 64


class TermFinder:
    """One transcript, made ready to be searched for many terms."""

    def __init__(self, words: Sequence[HeardWord], language: str) -> None:
        spoken = compress(words, (not found for found in find_fillers(words, language)))
        self._heard = tokens_of(list(spoken), language, heard=True)
        self._languages = {word.language or language for word in words}
        self._places: dict[frozenset[str], list[int]] = defaultdict(list)
        for place, token in enumerate(self._heard):
            self._places[token.forms].append(place)

    def times_said(self, term: str) -> int:
        ends = {
            end
            for wording in self._wordings(term)
            for start in self._starts(wording[0])
            for end in _ends(wording, self._heard, start, alone=len(wording) == 1)
        }
        return len(ends)

    def misheard_as(self, term: str) -> list[HeardWord]:
        """The words that are likeliest to have been the term, if any sound enough like it."""
        return self._sounds.nearest(self._wordings(term))

    @cached_property
    def _sounds(self) -> SoundIndex:
        return SoundIndex(self._heard)

    def _wordings(self, term: str) -> list[list[Token]]:
        cut = (
            tokens_of([HeardWord(word, 0, 0, 1) for word in text.split()], language, heard=False)
            for text, language in product(_spellings(term), sorted(self._languages))
        )
        return [tokens for tokens in cut if tokens]

    def _starts(self, first: Token) -> Iterator[int]:
        for forms, places in self._places.items():
            if any(a.startswith(b) or b.startswith(a) for a, b in product(forms, first.forms)):
                yield from places


def _spellings(term: str) -> list[str]:
    """In both scripts, and with its numbers both in figures and in words."""
    in_mandarin = bool(re.search(f"[{HAN}]", term))
    spellings = {term, simplified(term), traditional(term)} if in_mandarin else {term}
    if re.search(rf"\d|\b{ROMAN}$|\b(?:Dr|St|Mr|Mt|vs)\b", term):
        spellings.update(sorted(spoken_forms(term, in_mandarin))[:MAX_WORDINGS])
    elif not in_mandarin and re.search(r"\d", in_figures := standard_english(term)):
        spellings.add(in_figures)
    return sorted(spellings)


def _ends(term: list[Token], heard: list[Token], place: int, alone: bool) -> Iterator[int]:
    """Where the term ends, if it is what was heard from that place on."""
    following = heard[place : place + MAX_TOKENS_JOINED]
    for (m, wanted, forms), (n, said, others) in product(_joined(term), _joined(following)):
        if not forms & others or _lacks_capitals(wanted, said, alone):
            continue
        if m == len(term):
            yield place + n
        elif place + n < len(heard) and not heard[place + n].opens_sentence:
            yield from _ends(term[m:], heard, place + n, alone)


def _joined(tokens: list[Token]) -> Iterator[tuple[int, str, frozenset[str]]]:
    """The first token, then the first two as one word, and so on: their number, text and forms."""
    text = plain = ""
    for count, token in enumerate(tokens):
        if count and not _can_join(tokens[count - 1], token):
            return
        yield count + 1, text + token.text, frozenset(plain + form for form in token.forms)
        text, plain = text + token.text, plain + token.plain


def _can_join(before: Token, after: Token) -> bool:
    """Compounds are written with a space or without, but "not able" is no compound."""
    pair = before.text, after.text
    if after.opens_sentence or all(text[0].isdigit() for text in pair):
        return False
    if re.search(f"[{HAN}]", "".join(pair)):
        # The characters of a number may stand for one numeral.
        return all(text in HAN_NUMERALS for text in pair)
    spelt_out = all(len(text) == 1 and text.isupper() for text in pair)
    return spelt_out or not after.after_space or not {before.plain, after.plain} & FUNCTION_WORDS


def _lacks_capitals(wanted: str, said: str, alone: bool) -> bool:
    """Only its capitals tell WHO from "who". Beside other words, "LED" needs none."""
    if not (wanted.isupper() and wanted.isalpha() and 1 < len(wanted) <= MAX_ACRONYM_LETTERS):
        return False
    if said.removesuffix("s").isupper() and len(said.removesuffix("s")) > 1:
        return False
    if wanted.lower() in FUNCTION_WORDS:
        return True
    return alone and said.isalpha() and is_english_word(said.lower())
