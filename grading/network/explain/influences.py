"""Which channel moved a model's verdict, and in which stretches."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from grading.assessment import Influence
from grading.features import Channel
from grading.network.digest import SEGMENT_SECONDS, Digest
from grading.network.head import Head

MAX_INFLUENCES = 6
MIN_EFFECT = 0.05
# A segment belongs to a stretch if it does this share of what the channel's strongest does.
MIN_SHARE_OF_STRONGEST = 0.5


def segment_effects(head: Head, segments: np.ndarray, digest: Digest) -> dict[Channel, np.ndarray]:
    """Shapley values: they add up to the video's logit, less that of the course's mean input."""
    columns = digest.columns.reduced
    waived, picture = columns.among(digest.removed), columns.from_picture
    neither, seen, heard, both = (
        head.logits(segments * (kept | waived)) / len(segments)
        for kept in (False, picture, ~picture, True)
    )
    return {
        "picture": (seen - neither + both - heard) / 2,
        "sound": (heard - neither + both - seen) / 2,
    }


def strongest(effects: dict[Channel, np.ndarray], digest: Digest) -> tuple[Influence, ...]:
    found = [each for channel in effects for each in _stretches(channel, effects[channel], digest)]
    found.sort(key=lambda influence: -abs(influence.effect))
    return tuple(each for each in found[:MAX_INFLUENCES] if abs(each.effect) >= MIN_EFFECT)


def _stretches(channel: Channel, effects: np.ndarray, digest: Digest) -> Iterator[Influence]:
    strong = np.abs(effects) >= MIN_SHARE_OF_STRONGEST * np.abs(effects).max()
    for direction, run in groupby(range(len(effects)), (np.sign(effects) * strong).__getitem__):
        if direction:
            places = list(run)
            start, last = digest.starts[[places[0], places[-1]]].astype(float).tolist()
            end = min(last + SEGMENT_SECONDS, digest.seconds)
            yield Influence(channel, start, end, round(float(effects[places].sum()), 3))
