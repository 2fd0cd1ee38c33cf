"""What an assignment's title and instructions ask a talk to be about. Loads no model."""

import re
from dataclasses import dataclass

from grading.content.sentences import split_text
from grading.content.topic.coursework import CHINESE_COURSEWORK, ENGLISH_COURSEWORK
from grading.languages import HAN
from grading.speech.lexicon.lemmas import FUNCTION_WORDS

MAX_CHARACTERS = 5000

# "Work" is as often in "how vaccines work" as in "group work".
_NEUTRAL = FUNCTION_WORDS | {"work", "works", "does"}
_CLAUSE_END = re.compile(r"[:：(（)）|]| [-–—] ")  # noqa: RUF001
# "Week 3" and "PHYS101".
_LABEL = re.compile(r"\b(?:[a-z]+[-_ #]?)?\d\w*", re.I | re.ASCII)
_LEAD_IN = re.compile(
    r"\b(?:about|(?:explain|discuss|present)(?:s|es|ing)?|(?:describ|compar)(?:e|es|ing)"
    r"|(?=(?:why|how|what)\b))\b|解释|介绍|讲解|讨论|分析|比较|简述|关于|谈谈|(?=为什么|如何)",
    re.I,
)
_CHOICE = re.compile(
    r"\b(?:choice|choose|chosen|pick|select|favou?rite|yourself|any (?:topic|subject)|anything)\b"
    r"|自选|任选|自拟|自我|不限|喜欢",
    re.I,
)
# Within a subject, as in "a famous person" and "your home town".
_PERSONAL = re.compile(r"^\W*(?:an?|one)\b|\b(?:you|your|my|our)\b|[你我]|一[个位本次件种]", re.I)
_OWN_WORDS = re.compile(r"\bin your own words\b|用你?自己的话", re.I)


@dataclass(frozen=True)
class Brief:
    # What the title names, and what the instructions ask to have explained.
    subjects: tuple[str, ...]
    # The instructions' other clauses. They may be about the lighting, so they only ever excuse.
    hints: tuple[str, ...]
    # The student has a say in the subject.
    is_open: bool


def read_brief(title: str, instructions: str = "") -> Brief:
    subjects: list[str] = []
    hints: list[str] = []
    title, instructions = (_OWN_WORDS.sub("", t[:MAX_CHARACTERS]) for t in (title, instructions))
    for text, unled in ((title, subjects), (instructions, hints)):
        for clause in (part for each in split_text(text) for part in _CLAUSE_END.split(each.text)):
            first, *led = _LEAD_IN.split(clause)
            unled += filter(_names_something, [first])
            subjects += filter(_names_something, led)
    is_open = any(map(_CHOICE.search, (title, instructions))) or all(
        map(_PERSONAL.search, subjects)
    )
    return Brief(tuple(map(str.strip, subjects)), tuple(map(str.strip, hints)), is_open)


def terms_of(text: str) -> list[str]:
    """Its words that could belong to a subject. Mandarin gives each pair of characters."""
    return [word for word in _words(CHINESE_COURSEWORK.sub(" ", text)) if not _is_coursework(word)]


def _names_something(clause: str) -> bool:
    clause = _LABEL.sub(" ", clause)
    own = terms_of(clause)
    others = sum(map(_is_coursework, _words(clause))) + len(CHINESE_COURSEWORK.findall(clause))
    return len(own) > others


def _words(text: str) -> list[str]:
    spaced = re.findall(rf"[^\W\d_{HAN}]{{3,}}", text.casefold())
    pairs = re.findall(f"(?=([{HAN}]{{2}}))", text)
    return [word.removesuffix("s") for word in spaced if word not in _NEUTRAL] + pairs


def _is_coursework(word: str) -> bool:
    return word in ENGLISH_COURSEWORK
