"""Which channel moved a model's verdict, and in which stretches."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby, permutations

import numpy as np

from grading.assessment import Influence
from grading.features import Channel
from grading.features.provenance import CHANNELS
from grading.network.digest import SEGMENT_SECONDS, Digest
from grading.network.head import Head

MAX_INFLUENCES = 6
MIN_EFFECT = 0.05
# A segment belongs to a stretch if it does this share of what the channel's strongest does.
MIN_SHARE_OF_STRONGEST = 0.5


def segment_effects(head: Head, segments: np.ndarray, digest: Digest) -> dict[str, np.ndarray]:
    """Shapley values: they add up to the head's logit, less that of the course's mean input."""
    columns = digest.columns.reduced
    channels = {
        "picture": columns.from_picture,
        "sound": columns.from_sound,
        "content": columns.from_content,
    }

    @cache
    def logits(present: frozenset[str]) -> np.ndarray:
        kept = np.any([columns.among(digest.removed), *(channels[name] for name in present)], 0)
        return head.logits(segments * kept) / len(segments)

    orders = list(permutations(channels))
    effects = {channel: np.zeros(len(segments)) for channel in channels}
    for order in orders:
        for place, channel in enumerate(order):
            before = frozenset(order[:place])
            effects[channel] += (logits(before | {channel}) - logits(before)) / len(orders)
    return effects


def strongest(effects: dict[str, np.ndarray], digest: Digest) -> tuple[Influence, ...]:
    """Of picture and sound. The content is read as a whole, and so has no stretches."""
    found = [each for channel in CHANNELS for each in _stretches(channel, effects[channel], digest)]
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
