"""The minute that best stands for a talk: how it opens and ends, its weak spots, its usual run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from statistics import fmean, median

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from grading.assessment import Assessment, Timeline
from grading.registry import PACES

STRETCH_SECONDS = 10
STRETCHES = 6
MAX_WEAK_SPOTS = 3
# A weak spot is heard with what leads into it.
LEAD_IN_SECONDS = 2


class Why(TextChoices):
    WHOLE = "whole", _("The whole recording")
    OPENING = "opening", _("The opening")
    CLOSE = "close", _("The close")
    TYPICAL = "typical", _("A typical stretch")
    LOW_SCORE = "low_score", _("A stretch that the model scores low")
    LONG_PAUSE = "long_pause", _("A long pause")
    FAST = "fast", _("Fast speech")
    SLOW = "slow", _("Slow speech")
    OUT_OF_VIEW = "out_of_view", _("Out of view")
    TURNED_AWAY = "turned_away", _("Head turned away")
    EYES_ON_SCRIPT = "eyes_on_script", _("Eyes on a script or slides")


@dataclass(frozen=True)
class KeyMoment:
    start: float
    end: float
    why: Why


def key_moments(evidence: Assessment) -> list[KeyMoment]:
    """In order, none overlapping, a minute at most. `evidence` is from `evidence_for`."""
    seconds, words = evidence.media.seconds, evidence.transcript
    if seconds <= STRETCHES * STRETCH_SECONDS:
        return [KeyMoment(0, seconds, Why.WHOLE)]
    chosen: list[KeyMoment] = []

    def take(start: float, why: Why) -> bool:
        start = min(max(start, 0), seconds - STRETCH_SECONDS)
        free = all(abs(start - each.start) >= STRETCH_SECONDS for each in chosen)
        if free:
            chosen.append(KeyMoment(start, start + STRETCH_SECONDS, why))
        return free

    for spot in _weak_spots(evidence):
        if len(chosen) < MAX_WEAK_SPOTS:
            take(*spot)
    take(words[0].start - 1 if words else 0, Why.OPENING)
    take((words[-1].end + 1 if words else seconds) - STRETCH_SECONDS, Why.CLOSE)
    # One from each part of the talk first, so that they do not bunch.
    starts = range(0, int(seconds) - STRETCH_SECONDS + 1, STRETCH_SECONDS // 2)
    ranked = _most_typical_first(starts, evidence.timeline)
    parts = STRETCHES - len(chosen)
    for part in range(parts):
        in_part = (start for start in ranked if int(start * parts / seconds) == part)
        for start in chain(in_part, ranked):
            if take(start, Why.TYPICAL):
                break
    return sorted(chosen, key=lambda each: each.start)


def _weak_spots(evidence: Assessment) -> Iterator[tuple[float, Why]]:
    """The worst of each kind before the second worst of any."""
    segments = sorted(evidence.timeline.segments, key=lambda each: each.probability)
    low = [each.start for each in evidence.influences if each.effect < 0]
    low += [each.start for each in segments if each.probability < 0.5]
    kinds: dict[str, list[tuple[float, Why]]] = {
        Why.LOW_SCORE: [(start, Why.LOW_SCORE) for start in low]
    }
    for moment in sorted(evidence.moments, key=lambda each: each.start - each.end):
        if moment.kind in Why.values:
            spot = (moment.start - LEAD_IN_SECONDS, Why(moment.kind))
            kinds.setdefault(moment.kind, []).append(spot)
    return (spot for rank in zip_longest(*kinds.values()) for spot in rank if spot)


def _most_typical_first(starts: Sequence[int], lanes: Timeline) -> list[int]:
    """By how near a stretch's speech, pace and facing lie to the talk's own medians."""
    distance = dict.fromkeys(starts, 0.0)
    for lane in (lanes.speech, *(getattr(lanes, pace) for pace in PACES), lanes.facing_camera):
        means = {}
        for start in starts:
            stretch = lane[start : start + STRETCH_SECONDS]
            if measured := [value for value in stretch if value is not None]:
                means[start] = fmean(measured)
        if means:
            usual, scale = median(means.values()), max(means.values()) or 1
            for start in starts:
                distance[start] += abs(means[start] - usual) / scale if start in means else 1
    return sorted(starts, key=distance.__getitem__)
