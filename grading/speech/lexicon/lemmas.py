"""The dictionary forms of a word, so that "hypotheses" is found under "hypothesis"."""

import re
from functools import lru_cache

from simplemma import is_known, lemmatize
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from grading.speech.wording import american

# Too common to be a term or part of a compound, though "WHO" and "notable" are spelt with them.
FUNCTION_WORDS = frozenset(
    "a an the i me my we us our you your he him his she her it its they them their who what "  # noqa: SIM905
    "how why when where this that these those am is are was were be been do did has had have can "
    "may will not no and or but if so as at by for from in of on to with all any some here there "
    "now then than one".split()
)
# The lemmatiser gives one lemma, where "leaves", "bases" and "programming" have two.
SECOND_LEMMAS = (("ves$", "f"), ("ves$", "fe"), ("(?<=[sx])es$", "is"), ("(?<=..)ing$", "ed"))


@lru_cache(maxsize=16384)
def lemmas(word: str, language: str) -> frozenset[str]:
    """In lower case, with the word itself."""
    lower = word.lower()
    if language not in SUPPORTED_LANGUAGES or (language == "en" and lower in FUNCTION_WORDS):
        return frozenset({lower})
    if language != "en":
        return frozenset({lower, lemmatize(word, language).lower()})
    found = {american(lemmatize(each, "en").lower()) for each in (lower, american(lower))}
    if not is_english_word(lower):
        found.add(re.sub("(?<=..[^s])s$", "", lower))
    return frozenset({lower, american(lower), *found})


@lru_cache(maxsize=16384)
def second_lemmas(word: str) -> frozenset[str]:
    """What an English word may also be a form of. An -ing form is looked up by its -ed form."""
    others = {re.sub(*change, word) for change in SECOND_LEMMAS} - {word}
    return frozenset().union(*(lemmas(each, "en") for each in others if is_english_word(each)))


def is_english_word(word: str) -> bool:
    return is_known(word, "en")
