"""The share of the speech that is read word for word from the slide on the screen."""

from collections.abc import Sequence

import numpy as np

from grading import spans
from grading.assessment import Slide
from grading.content.slides.words import is_han, terms_of
from grading.features import HeardWord

# A shorter run is a term or a title, which anyone would say as it is written.
MIN_RUN_WORDS, MIN_RUN_CHARACTERS = 4, 7
# So few between two runs are a slip, a filler or a word that was misheard.
MAX_GAP_TERMS = 2
# A reader may begin before the slide appears, and finish after it has gone.
SLACK_SECONDS = 5.0


def share_read_from(slides: Sequence[Slide], words: Sequence[HeardWord]) -> float | None:
    """`None` without speech, or without a slide that has text."""
    said = [(term, word.start) for word in words for term in terms_of(word.word)]
    if not said or not any(slide.text for slide in slides):
        return None
    terms, times = [term for term, _ in said], [time for _, time in said]
    read = np.zeros(len(terms), bool)
    for slide in slides:
        first, stop = np.searchsorted(
            times, [slide.start - SLACK_SECONDS, slide.end + SLACK_SECONDS]
        )
        written = set(_runs(terms_of(slide.text)))
        for at, run in enumerate(_runs(terms[first:stop]), first):
            if run and run in written:
                read[at : at + len(run)] = True
    stretches = spans.merged(spans.runs(read), MAX_GAP_TERMS)
    return round(spans.total(stretches) / len(terms), 2)


def _runs(terms: list[str]) -> list[tuple[str, ...]]:
    """The shortest run that counts from each term on, or an empty one near the end."""
    sizes = (MIN_RUN_CHARACTERS if is_han(term) else MIN_RUN_WORDS for term in terms)
    return [
        tuple(terms[at : at + size]) if at + size <= len(terms) else ()
        for at, size in enumerate(sizes)
    ]
