"""A recording's slides, from what its blocks read: each distinct one once, with its showings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from grading.assessment import Slide
from grading.content.slides.layout import paragraphs, title_of
from grading.content.slides.reader import MAX_PICTURES, Reading, Showing, Shown
from grading.content.slides.thumbnails import is_slight
from grading.content.slides.words import terms_of

# Characters times their share of the picture's height: more than a name under a webcam's picture.
MIN_LETTERING = 0.6
# Of the picture, in one grey to within a level. A camera never gives that much.
MIN_FLAT_SHARE = 0.4
# Where no picture is that flat, one must hold more than a brand on a bag or a shirt.
MIN_FILMED_CHARACTERS = 50
# Two pictures with the same words are one slide, with a pointer or a highlight, within this share.
MAX_MARKED_SHARE = 0.02
MAX_MISREAD_SHARE = 0.05
MAX_GAP_SECONDS = 3.0
# A logo or a toolbar is on over this share of at least this many slides, and is no title.
TEMPLATE_SHARE, MIN_TEMPLATE_SLIDES = 0.6, 4


@dataclass(frozen=True)
class Deck:
    slides: tuple[Slide, ...] = ()
    pictures: tuple[np.ndarray, ...] = ()


def gather_deck(blocks: Sequence[Shown], seconds: float) -> Deck:
    readings = [reading for block in blocks for reading in block.readings]
    if not any(map(_shows_a_deck, readings)):
        return Deck()
    firsts = np.cumsum([0, *(len(block.readings) for block in blocks)]).tolist()
    showings = [
        Showing(each.start, min(each.end, seconds), first + each.reading)
        for block, first in zip(blocks, firsts, strict=False)
        for each in block.showings
        if _is_lettered(reading := block.readings[each.reading]) or _is_flat(reading)
    ]
    showings = _longest(_joined(_once_each(showings, readings), readings))
    numbers = {index: n for n, index in enumerate(dict.fromkeys(s.reading for s in showings))}
    texts = {index: paragraphs(readings[index].lines) for index in numbers}
    counts = Counter(text for each in texts.values() for text in {line.text for line in each})
    least = max(TEMPLATE_SHARE * len(texts), MIN_TEMPLATE_SLIDES)
    template = {text for text, count in counts.items() if count >= least}
    slides = (
        Slide(
            round(float(each.start), 2),
            round(float(each.end), 2),
            "\n".join(line.text for line in texts[each.reading]),
            title_of(texts[each.reading], template),
            numbers[each.reading],
        )
        for each in showings
    )
    return Deck(tuple(slides), tuple(readings[index].jpeg for index in numbers))


def _shows_a_deck(reading: Reading) -> bool:
    is_wordy = sum(len(line.text) for line in reading.lines) >= MIN_FILMED_CHARACTERS
    return _is_lettered(reading) and (is_wordy or _is_flat(reading))


def _is_lettered(reading: Reading) -> bool:
    return sum(len(line.text) * line.box.height for line in reading.lines) >= MIN_LETTERING


def _is_flat(reading: Reading) -> bool:
    grey = reading.thumbnail.grey
    levels = np.bincount(grey.ravel(), minlength=256)
    return bool(np.convolve(levels, np.ones(3)).max() >= MIN_FLAT_SHARE * grey.size)


def _words(reading: Reading) -> Counter[str]:
    return Counter(term for line in reading.lines for term in terms_of(line.text))


def _once_each(showings: list[Showing], readings: list[Reading]) -> list[Showing]:
    """Each showing points to the first reading of its slide, in whichever block that was."""
    words = [_words(reading) for reading in readings]

    def is_same(one: int, other: int) -> bool:
        shared = (words[one] & words[other]).total()
        if shared < (1 - MAX_MISREAD_SHARE) * max(words[one].total(), words[other].total()):
            return False
        changes = readings[one].thumbnail.changes_to(readings[other].thumbnail)
        return changes.mean() <= MAX_MARKED_SHARE if shared else is_slight(changes)

    distinct: list[int] = []
    first_of = {}
    for index in dict.fromkeys(each.reading for each in showings):
        first_of[index] = next((other for other in distinct if is_same(index, other)), index)
        if first_of[index] == index:
            distinct.append(index)
    return [replace(each, reading=first_of[each.reading]) for each in showings]


def _joined(showings: list[Showing], readings: list[Reading]) -> list[Showing]:
    """Makes one showing of a slide that goes on, or is built up, across a block's border."""

    def leads_to(old: Showing, new: Showing) -> bool:
        one, other = readings[old.reading], readings[new.reading]
        words = _words(one)
        is_built_up = (words - _words(other)).total() <= MAX_MISREAD_SHARE * words.total()
        return one is other or (is_built_up and one.thumbnail.is_part_of(other.thumbnail))

    joined: list[Showing] = []
    for each in showings:
        if joined and each.start - joined[-1].end <= MAX_GAP_SECONDS and leads_to(joined[-1], each):
            joined[-1] = replace(each, start=joined[-1].start)
        else:
            joined.append(each)
    return joined


def _longest(showings: list[Showing]) -> list[Showing]:
    kept = set(sorted(showings, key=lambda each: each.start - each.end)[:MAX_PICTURES])
    return [each for each in showings if each in kept]
