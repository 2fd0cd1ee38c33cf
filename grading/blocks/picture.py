"""The picture's half of an analysis: each block by itself, then all of them together."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from grading import spans
from grading.assessment import Region
from grading.blocks.plans import Block, Plan
from grading.content.slides.deck import Deck, gather_deck
from grading.content.slides.reader import Reader, Shown
from grading.content.slides.stills import Stills
from grading.features import rows_of
from grading.features.reliability import blanked
from grading.media.condition import Condition
from grading.media.frames import Frame, read_frames
from grading.network.embedding.backbone import calls_at_once
from grading.network.embedding.picture_channel import PictureChannel
from grading.network.embedding.profiles import named_profile
from grading.runtime.progress import Progress
from grading.vision.presenter import RUN_OUT_SECONDS, RUN_UP_SECONDS, Observed, observe, sum_up


@dataclass(frozen=True)
class PicturePart:
    observed: Observed
    embeddings: np.ndarray | None
    shown: Shown = field(default_factory=lambda: Shown([], []))


@dataclass(frozen=True)
class Seen:
    region: Region | None = None
    signals: dict[str, np.ndarray] = field(default_factory=dict)
    embeddings: dict[str, np.ndarray] = field(default_factory=dict)
    condition: Condition = field(default_factory=Condition)
    deck: Deck = field(default_factory=Deck)


def watch_block(path: Path, plan: Plan, block: Block, progress: Progress) -> PicturePart:
    profile, seconds = named_profile(plan.profile), range(block.start, block.end)

    def frames() -> Iterator[Frame]:
        start, end = block.start - RUN_UP_SECONDS, block.end + RUN_OUT_SECONDS
        for frame in read_frames(path, plan.recording, profile.looks_per_second, start, end):
            progress.reach((frame.time - block.start) / len(seconds))
            yield frame

    with progress.timed("picture"), ThreadPoolExecutor(calls_at_once()) as pool:
        channel = PictureChannel(seconds, profile, pool) if plan.embed else None
        reader = Reader(seconds, plan.recording.seconds, progress)
        stills = Stills(reader.add)
        observed = observe(
            frames(),
            profile.looks_per_second,
            channel.add if channel else None,
            profile.crops_per_second,
            plan.recording.picture_bits_per_second,
            within=(block.start, block.end),
            on_glance=stills.look,
        )
        stills.close()
        return PicturePart(observed, channel.embeddings() if channel else None, reader.shown)


def gather_picture(parts: Sequence[PicturePart], seconds: float) -> Seen:
    if not parts:
        return Seen()
    sightings = sum_up([part.observed for part in parts], rows_of(seconds))
    embedded = [part.embeddings for part in parts if part.embeddings is not None]
    embeddings = {"picture": np.concatenate(embedded)} if embedded else {}
    lost = sightings.condition.lost
    # A portrait on a slide is cropped before it is known for one.
    absent = spans.runs(sightings.signals["presenter_visible"] == 0)
    return Seen(
        sightings.region,
        blanked(sightings.signals, lost),
        blanked(embeddings, spans.union(lost, absent)),
        sightings.condition,
        gather_deck([part.shown for part in parts], seconds),
    )
