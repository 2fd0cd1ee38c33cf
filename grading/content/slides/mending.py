"""Puts a slide's spelling in place of a word that was misheard, where it sounds the same.

A student who says "hypotonic" under a slide with "hypertonic" has made a mistake, which must stay
in the transcript. So a real word gives way only to one that an accent would turn into it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from grading.assessment import Slide
from grading.content.slides.words import is_han, terms_of
from grading.features import HeardWord
from grading.speech.lexicon.lemmas import FUNCTION_WORDS, is_english_word, lemmas
from grading.speech.lexicon.sounds import VOWELS, likely_sound, pronunciations

# A word that the recogniser was this sure of, each time that it heard it, stands.
SURE_CONFIDENCE = 0.9
MIN_SOUNDS, MIN_SOUNDS_OF_A_NAME = 4, 5
# Consonants that accents exchange: v and w, l and r, th and s, and voiced with voiceless.
_ACCENT = str.maketrans("WVRÞÐZBDGJŽŊ", "FFLSSSPTKČŠN")
_ANY_VOWEL = str.maketrans(dict.fromkeys(VOWELS.values(), "A"))
# In Mandarin, so many syllables in a row must be the slide's, and half of them written alike.
RUN_SYLLABLES = 4
# These begin and end phrases everywhere, so a run that changes one has met the slide by chance.
PARTICLES = frozenset("的地得了是在再他她它这那有又也和就都把被让一不个们吗呢吧啊为以到要会")


def mend(words: Sequence[HeardWord], slides: Sequence[Slide]) -> tuple[HeardWord, ...]:
    """The same words at the same times. One that was mended keeps its old form in `heard_as`."""
    if not (lines := [line for slide in slides for line in slide.text.splitlines()]):
        return tuple(words)
    lines = list(dict.fromkeys(lines))
    heard = ["" if len(terms := terms_of(word.word)) != 1 else terms[0] for word in words]
    spellings = dict(_english(words, heard, lines)) | dict(_mandarin(heard, lines))
    return tuple(
        _respelt(word, spellings[at]) if at in spellings and not word.heard_as else word
        for at, word in enumerate(words)
    )


def _respelt(word: HeardWord, spelling: str) -> HeardWord:
    def cased(old: re.Match[str]) -> str:
        return spelling[0].upper() + spelling[1:] if old[0][0].isupper() else spelling

    return replace(word, word=re.sub(r"\w+", cased, word.word, count=1), heard_as=word.word)


def _english(
    words: Sequence[HeardWord], heard: list[str], lines: list[str]
) -> Iterator[tuple[int, str]]:
    written = [[each.lower() for each in re.findall(r"[^\W\d_]+", line)] for line in lines]
    pairs = {(a, _lemma(b), 1) for line in written for a, b in pairwise(line)}
    pairs |= {(b, _lemma(a), -1) for line in written for a, b in pairwise(line)}
    shown = {lemma for line in written for each in line for lemma in lemmas(each, "en")}
    by_sound = defaultdict(set)
    for each in {each for line in written for each in line if _may_change(each)}:
        by_sound[_outline(likely_sound(each))].add(each)
    doubted = {t for t, w in zip(heard, words, strict=True) if w.confidence < SURE_CONFIDENCE}

    def has_its_neighbour(candidate: str, at: int) -> bool:
        beside = ((heard[at + side], side) for side in (-1, 1) if 0 <= at + side < len(heard))
        return any(_may_change(t) and (candidate, _lemma(t), side) in pairs for t, side in beside)

    for at, (term, word) in enumerate(zip(heard, words, strict=True)):
        is_plain = re.fullmatch(r"\W*[A-Za-z]+\W*", word.word) and word.language in ("", "en", "zh")
        if not is_plain or term not in doubted or not _may_change(term):
            continue
        if not shown.isdisjoint(lemmas(term, "en")):
            continue
        alike = by_sound.get(_outline(sound := likely_sound(term)), ())
        if _is_known(term):
            found = [
                each
                for each in alike
                if len(sound) >= MIN_SOUNDS
                and _is_known(each)
                and _differ_by_accent(term, each)
                and has_its_neighbour(each, at)
            ]
        else:
            found = [each for each in alike if len(sound) >= MIN_SOUNDS_OF_A_NAME]
        if len(found) == 1:
            yield at, found[0]


def _may_change(term: str) -> bool:
    return term.isascii() and term.isalpha() and len(term) > 2 and term not in FUNCTION_WORDS


def _is_known(term: str) -> bool:
    return bool(pronunciations(term)) or is_english_word(term)


def _lemma(term: str) -> str:
    return min(lemmas(term, "en"), key=lambda each: (len(each), each))


def _outline(sound: str) -> str:
    return sound.translate(_ACCENT).translate(_ANY_VOWEL)


def _differ_by_accent(one: str, other: str) -> bool:
    """They sound the same, or one consonant is exchanged, with at most one vowel.

    Terms that differ in a vowel alone, as nitrate and nitrite do, are too often both meant.
    """
    sounds = zip(likely_sound(one), likely_sound(other), strict=True)
    kinds = [a.translate(_ANY_VOWEL) == "A" for a, b in sounds if a != b]
    return sorted(kinds) in ([], [False], [False, True])


def _mandarin(heard: list[str], lines: list[str]) -> Iterator[tuple[int, str]]:
    runs = {run for line in lines for _, run in _han_runs(terms_of(re.sub(r"\W", "0", line)))}
    by_sound = defaultdict(set)
    for run in runs:
        by_sound[tuple(map(likely_sound, run))].add(run)
    said = list(_han_runs(heard))
    right = {at + step for at, run in said if run in runs for step in range(RUN_SYLLABLES)}
    for at, run in said:
        alike = by_sound.get(tuple(map(likely_sound, run)), set())
        if len(alike) != 1:
            continue
        (slide_run,) = alike
        changes = {at + n: new for n, new in enumerate(slide_run) if new != run[n]}
        # The tones must agree too: to buy and to sell differ in nothing else.
        if len(changes) <= RUN_SYLLABLES // 2 and all(
            place not in right
            and PARTICLES.isdisjoint((heard[place], new))
            and pronunciations(heard[place])[:1] == pronunciations(new)[:1]
            for place, new in changes.items()
        ):
            yield from changes.items()


def _han_runs(terms: list[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    han = [is_han(term) for term in terms]
    for at in range(len(terms) - RUN_SYLLABLES + 1):
        if all(han[at : at + RUN_SYLLABLES]):
            yield at, tuple(terms[at : at + RUN_SYLLABLES])
