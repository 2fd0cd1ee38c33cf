"""Keeping one channel of stored features while the other is analysed again."""

from dataclasses import replace
from typing import Any

from grading.content.slides.completion import completed
from grading.criteria import PICTURE_FAULTS, SOUND_FAULTS, UNHEARD_PROBLEMS, UNSEEN_PROBLEMS
from grading.features import Features
from grading.features.reliability import channel_of
from grading.registry import Channel

# The fields that come from one channel alone.
FIELDS: dict[Channel, tuple[str, ...]] = {
    "picture": ("presenter_region", "slides", "slide_pictures"),
    "sound": ("language", "heard_for", "words", "speech", "pitch", "phrases", "oral_trained"),
}
PROBLEMS: dict[Channel, frozenset[str]] = {
    "picture": PICTURE_FAULTS | UNSEEN_PROBLEMS,
    "sound": SOUND_FAULTS | UNHEARD_PROBLEMS,
}


def with_channel(fresh: Features, channel: Channel, stored: Features) -> Features:
    """`fresh`, which was analysed without that channel, with the stored one put in."""

    def kept(by_name: dict[Any, Any]) -> dict[Any, Any]:
        return {name: each for name, each in by_name.items() if channel_of(name) == channel}

    joined = replace(
        fresh,
        **{name: getattr(stored, name) for name in FIELDS[channel]},
        problems=(
            *(problem for problem in fresh.problems if problem.code not in PROBLEMS[channel]),
            *(problem for problem in stored.problems if problem.code in PROBLEMS[channel]),
        ),
        signals=fresh.signals | kept(stored.signals),
        embeddings=fresh.embeddings | kept(stored.embeddings),
        lost=fresh.lost | kept(stored.lost),
    )
    return completed(joined)
