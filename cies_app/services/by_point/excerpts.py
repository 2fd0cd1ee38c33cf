"""The part of a talk that is played for a rubric row, which has no passage of its own."""

from bisect import bisect_left

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from grading.assessment import Assessment
from grading.findings import Passage
from grading.languages import join_words

EXCERPT_SECONDS = 15


class Part(TextChoices):
    OPENING = "opening", _("The opening")
    MIDDLE = "middle", _("The middle")
    CLOSE = "close", _("The close")


def excerpt_of(result: Assessment | None, part: str) -> Passage:
    """It starts on a word, so that no time goes to silence before the talk or in it."""
    if result is None:
        return Passage("", 0, EXCERPT_SECONDS)
    words, seconds = result.transcript, result.media.seconds
    first, last = (words[0].start, words[-1].end) if words else (0, seconds)
    latest = max(first, last - EXCERPT_SECONDS)
    starts: dict[str, float] = {Part.OPENING: first, Part.CLOSE: latest}
    start = starts.get(part, (first + latest) / 2)
    following = words[min(bisect_left(words, start, key=lambda w: w.start), len(words) - 1) :]
    start = following[0].start if following else start
    end = min(start + EXCERPT_SECONDS, seconds)
    return Passage(join_words(each.word for each in following if each.start < end), start, end)
