"""Where a term that is not in the transcript may have been said, and written as something else."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from grading.features import HeardWord
from grading.languages import HAN
from grading.speech.chinese import simplified
from grading.speech.lexicon.lemmas import FUNCTION_WORDS
from grading.speech.lexicon.sounds import blurred, likely_sound, pronunciations
from grading.speech.lexicon.spoken import spoken_forms
from grading.speech.lexicon.tokens import Token, folded

# The share of a term's sounds that may differ, where the recogniser was sure and where it guessed.
# benchmarks/accuracy/key_terms.py gives what these find and what they excuse.
MAX_DISTANCE_SURE = 0.2
MAX_DISTANCE_GUESSED = 0.5
# A short term sounds like something in any talk, so this many of its sounds earn no allowance.
MIN_SOUNDS = 1
# A term is misheard as at most this many more tokens than it has.
MAX_EXTRA_TOKENS = 2
# From this share of guessed words on, learners' transcripts lack a quarter to a half of the terms
# that were said, with nothing like them in their place. Fluent speakers' reach 0.12.
MAX_GUESSED_SHARE = 0.15
GUESSED_BELOW = 0.5


def is_unclear(words: Sequence[HeardWord]) -> bool:
    """Whether so much is guessed that any term may have been misheard."""
    return sum(word.confidence < GUESSED_BELOW for word in words) > MAX_GUESSED_SHARE * len(words)


class SoundIndex:
    def __init__(self, heard: list[Token]) -> None:
        self._heard = heard
        self._sounds = [blurred(_sound(token.text)) for token in heard]
        self._runs: dict[int, list[str]] = {}

    def nearest(self, wordings: Sequence[list[Token]]) -> list[HeardWord]:
        scored = ((_margin(term, run), run) for term in wordings for run in self._candidates(term))
        margin, run = max(scored, key=lambda each: each[0], default=(-1, []))
        return list(dict.fromkeys(token.word for token in run)) if margin >= 0 else []

    def _candidates(self, term: list[Token]) -> Iterator[list[Token]]:
        sound = blurred(_sound_of(term))
        for size in range(max(1, len(term) - MAX_EXTRA_TOKENS), len(term) + MAX_EXTRA_TOKENS + 1):
            if size not in self._runs:
                starts = range(len(self._sounds) - size + 1)
                self._runs[size] = ["".join(self._sounds[at : at + size]) for at in starts]
            edits = int(MAX_DISTANCE_GUESSED * len(sound))
            found = process.extract_iter(
                sound, self._runs[size], scorer=Levenshtein.distance, score_cutoff=edits
            )
            yield from (self._heard[at : at + size] for _, _, at in found)


def _margin(term: list[Token], run: list[Token]) -> float:
    """How far within its allowance a run lies. A word in common says little of the rest."""
    length = len(_sound_of(term))
    for end in (0, -1):
        while len(term) > 1 and len(run) > 1 and _sound(term[end].text) == _sound(run[end].text):
            term, run = (term[1:], run[1:]) if end == 0 else (term[:-1], run[:-1])
    wanted, said = _sound_of(term), _sound_of(run)
    confidence = min(token.word.confidence for token in run)
    edits = float(Levenshtein.distance(blurred(wanted), blurred(said)))
    if all(pronunciations(token.plain) for token in (*term, *run)):
        # A wrong vowel counts as far as the recogniser was sure of it.
        edits += confidence * (Levenshtein.distance(wanted, said) - edits)
    share = MAX_DISTANCE_GUESSED + confidence * (MAX_DISTANCE_SURE - MAX_DISTANCE_GUESSED)
    return share * max(min(length, 2 * len(wanted)) - MIN_SOUNDS, 0) - edits


def _sound_of(tokens: list[Token]) -> str:
    return "".join(_sound(token.text) for token in tokens)


@lru_cache(maxsize=16384)
def _sound(text: str) -> str:
    lower = folded(text)
    if re.fullmatch(f"[{HAN}]", text):
        return likely_sound(simplified(text))
    spelt_out = lower in FUNCTION_WORDS or not pronunciations(lower)
    if re.fullmatch("[A-Z]{2,5}", text) and spelt_out:
        return "".join(pronunciations(letter)[-1] for letter in lower)
    if not text.isalpha():
        lower = min(
            spoken_forms(text.replace("#", " sharp")), key=lambda w: (len(w), w), default=""
        )
    return "".join(map(likely_sound, lower.split()))
