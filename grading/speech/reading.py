"""A text held against the words that were heard when it was read aloud."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, islice, product, zip_longest

from rapidfuzz.distance import Indel, Opcode

from grading.assessment import ReadingStatus as Status
from grading.assessment import ReadWord
from grading.features import HeardWord
from grading.languages import HAN, WIDE_PUNCTUATION, join_words
from grading.speech.chinese import simplified
from grading.speech.disfluencies import find_fillers
from grading.speech.language_shares import language_shares
from grading.speech.lexicon.abbreviations import SIGNS
from grading.speech.lexicon.numerals import number_in
from grading.speech.lexicon.sounds import blurred, likely_sound, pronunciations
from grading.speech.lexicon.spoken import is_one_expression, spoken_forms, tidied
from grading.speech.wording import american, letters

# How many written words and how many heard ones go together, and how.
_Step = tuple[Status, int, int]
# The phrases that start at one word: their number of words, and their spellings and sounds.
_Phrases = list[tuple[int, frozenset[str]]]

# "1 000 000" is said as a whole.
MAX_WORDS_IN_EXPRESSION = 3
MAX_PRONUNCIATIONS = 16
MIN_NAME_LETTERS = 4
# A longer stretch with no word in common is another text, and not worth a search.
MAX_WORDS_SEARCHED = 100
_OPENING = "“‘（《「『【"  # noqa: RUF001
_BETWEEN_WORDS = re.compile(
    rf"\s+|(?<=[—…])|(?<=--)|(?<![{_OPENING}])(?=[{_OPENING}]|[{HAN}])"
    rf"|(?<=[{HAN}{WIDE_PUNCTUATION}])(?<![{_OPENING}])(?<!\d：)(?=[\w$£€¥￥-])"  # noqa: RUF001
)


def compare(text: str, words: Sequence[HeardWord]) -> tuple[ReadWord, ...]:
    """Each word of the text, and each added word, in the order of reading. Fillers are left out."""
    written = _split(text)
    known = set(map(letters, written))
    fillers = find_fillers(words, "en")
    heard = [
        w for w, found in zip(words, fillers, strict=True) if not found or letters(w.word) in known
    ]
    language = "zh" if re.search(f"[{HAN}]", text) else next(iter(language_shares(words)), "")
    read: list[ReadWord] = []
    i = j = 0
    now = heard[0].start if heard else 0.0
    for status, from_text, from_speech in _steps(written, [word.word for word in heard], language):
        said = heard[j : j + from_speech]
        start, now = (said[0].start, said[-1].end) if said else (now, now)
        spoken = join_words(word.word for word in said) or None
        shown: Sequence[str | None] = written[i : i + from_text] or [None]
        read += [ReadWord(status, word, spoken, start, now) for word in shown]
        i, j = i + from_text, j + from_speech
    return tuple(read)


def _split(text: str) -> list[str]:
    """A Chinese character is a word, and a dash parts two. Punctuation on its own is no word."""
    parts = _BETWEEN_WORDS.split(text)
    return [part for part in parts if letters(part) or tidied(part) in (*SIGNS, "°")]


@lru_cache(maxsize=8192)
def _key(word: str) -> str:
    """Signs count beside figures and in names: 2/3 is not 23, and C# is not C."""
    plain = tidied(word).casefold()
    if re.search(r"[\d#+°]", plain) or not letters(word):
        return plain
    return simplified(letters(word)) if re.search(f"[{HAN}]", word) else letters(word)


def _steps(written: list[str], heard: list[str], language: str) -> Iterator[_Step]:
    # Numbered, since the library would compare the words' hashes.
    numbers: dict[str, int] = {}
    keys = [[numbers.setdefault(_key(w), len(numbers)) for w in ws] for ws in (written, heard)]
    # "May" is no anchor in "3 May", which may be read as "May the third".
    for side, words in enumerate((written, heard)):
        for first in range(len(words)):
            for count in _expressions(words, first, language):
                keys[side][first : first + count] = [len(numbers) + side] * count

    runs = [list(run) for _, run in groupby(Indel.opcodes(*keys), lambda b: b.tag == "equal")]

    def sides(blocks: list[Opcode]) -> tuple[list[str], list[str]]:
        first, last = blocks[0], blocks[-1]
        return written[first.src_start : last.src_end], heard[first.dest_start : last.dest_end]

    def is_anchor(place: int) -> bool:
        """A word or two beside figures may be part of how those are said."""
        beside = (run for run in runs[max(place - 1, 0) : place + 2] if run is not runs[place])
        figures = re.search(r"\d", "".join(w for run in beside for s in sides(run) for w in s))
        return runs[place][0].tag == "equal" and not (figures and len(sides(runs[place])[0]) <= 2)

    for anchored, group in groupby(range(len(runs)), is_anchor):
        apart = [runs[place] for place in group]
        together = [block for run in apart for block in run]
        too_long = sum(map(len, sides(together))) > MAX_WORDS_SEARCHED
        for blocks in apart if anchored or too_long else [together]:
            yield from _stretch(*sides(blocks), language)


def _stretch(written: list[str], heard: list[str], language: str) -> Iterator[_Step]:
    differ = [*map(_key, written)] != [*map(_key, heard)]
    if differ and written and heard and len(written) + len(heard) <= MAX_WORDS_SEARCHED:
        yield from _cheapest(written, heard, language)
        return
    for one, other in zip_longest(written, heard):
        if one and other:
            yield "kept" if _key(one) == _key(other) else "changed", 1, 1
        else:
            yield _alone(written=bool(one))


def _alone(written: bool) -> _Step:
    return ("skipped", 1, 0) if written else ("added", 0, 1)


def _cheapest(written: list[str], heard: list[str], language: str) -> tuple[_Step, ...]:
    """The account with the fewest faults of a stretch that is spelt differently."""
    ours, theirs = _phrases(written, language, True), _phrases(heard, language, False)

    def options(i: int, j: int) -> Iterator[tuple[float, _Step]]:
        for stop, other_stop in sorted(_said_alike(ours, theirs, i, j)):
            yield 0, ("kept", stop - i, other_stop - j)
        if ours[i] and theirs[j]:
            if _key(written[i]) == _key(heard[j]) or _spelt_by_ear(written[i], heard[j]):
                yield 0, ("kept", 1, 1)
            unlike = Indel.normalized_distance(letters(written[i]), letters(heard[j]))
            yield 1 + unlike / 2, ("changed", 1, 1)
        if ours[i]:
            yield 1, _alone(written=True)
        if theirs[j]:
            yield 1, _alone(written=False)

    @cache
    def rest(i: int, j: int) -> tuple[float, tuple[_Step, ...]]:
        ways = []
        for cost, step in options(i, j):
            later_cost, later = rest(i + step[1], j + step[2])
            ways.append((cost + later_cost, (step, *later)))
        return min(ways, key=lambda way: way[0], default=(0, ()))

    return rest(0, 0)[1]


def _said_alike(
    ours: list[_Phrases], theirs: list[_Phrases], i: int, j: int
) -> set[tuple[int, int]]:
    """The places at which both sides, read on from `i` and `j`, first have said the same."""
    ends = set()
    # Each side's place, the side that is behind, and what it has yet to say.
    waiting = {(i + count, j, 1, form) for count, forms in ours[i] for form in forms}
    while waiting:
        i, j, behind, owed = waiting.pop()
        for count, forms in theirs[j] if behind else ours[i]:
            places = (i, j + count) if behind else (i + count, j)
            for form in forms:
                if form == owed:
                    ends.add(places)
                elif owed.startswith(form):
                    waiting.add((*places, behind, owed[len(form) :]))
                elif form.startswith(owed):
                    waiting.add((*places, 1 - behind, form[len(owed) :]))
    return ends


def _spelt_by_ear(written: str, heard: str) -> bool:
    """A name that no dictionary has is written as it sounds, and its vowels are a guess."""
    one, other = letters(written), letters(heard)
    if not (written.istitle() or heard.istitle()) or min(len(one), len(other)) < MIN_NAME_LETTERS:
        return False
    if not (one + other).isascii() or (pronunciations(one) and pronunciations(other)):
        return False
    return blurred(likely_sound(one)) == blurred(likely_sound(other))


def _expressions(words: list[str], first: int, language: str) -> list[int]:
    """The numbers of words from `first` on that are said as a whole."""
    near = words[first : first + MAX_WORDS_IN_EXPRESSION]
    if not re.search(r"[\d°]|\b[IVX]\b", " ".join(near[:2])):
        return []
    counts = range(2, len(near) + 1)
    return [count for count in counts if is_one_expression(tuple(near[:count]), language == "zh")]


def _phrases(words: list[str], language: str, written: bool) -> list[_Phrases]:
    """For each place, and an empty list for the end."""
    return [
        [
            (count, _forms(" ".join(words[first : first + count]), language, written))
            for count in (1, *_expressions(words, first, language))
        ]
        for first in range(len(words))
    ] + [[]]


@lru_cache(maxsize=8192)
def _forms(text: str, language: str, written: bool) -> frozenset[str]:
    """Spellings and pronunciations. Two texts that share one can be said alike."""
    texts = {text}
    if written:
        # A reader may leave the scale of degrees, and the currency of a price, to be understood.
        texts.add(re.sub(r"(?<=°) ?[CF]\b|^[$£€](?=\d+\.\d\d$)", "", tidied(text)))
    # Figures are compared as they are said, since "1" and "5" do not make 15.
    forms = set() if re.search(r"\d", text) else {_key(text)}
    forms.update(map(letters, number_in(language, tidied(text))))
    for each, mandarin in product(texts, {False, language == "zh"}):
        for way in spoken_forms(each, mandarin):
            parts = re.findall(rf"[{HAN}]|[^\s{HAN}]+", way.lower())
            forms.add(letters("".join(map(american, parts))))
            sounds = product(
                *(pronunciations(part) or pronunciations(american(part)) for part in parts)
            )
            forms.update(map("".join, islice(sounds, MAX_PRONUNCIATIONS)))
    return frozenset(forms - {""})
