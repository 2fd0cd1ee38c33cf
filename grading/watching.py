"""The picture's half of an analysis."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from grading.assessment import Region
from grading.cores import CALLS_AT_ONCE
from grading.features import rows_of
from grading.media.frames import Frame, read_frames
from grading.media.probe import Probe
from grading.media.quality.condition import Condition
from grading.network.picture_channel import PictureChannel
from grading.profiles import Profile
from grading.progress import Progress
from grading.reliability import blanked
from grading.vision.presenter import watch


@dataclass(frozen=True)
class Seen:
    region: Region | None = None
    signals: dict[str, np.ndarray] = field(default_factory=dict)
    embeddings: dict[str, np.ndarray] = field(default_factory=dict)
    condition: Condition = field(default_factory=Condition)


def watch_picture(
    path: Path, recording: Probe, profile: Profile, embed: bool, progress: Progress
) -> Seen:
    if not recording.has_video:
        return Seen()
    rows = rows_of(recording.seconds)

    def frames() -> Iterator[Frame]:
        for frame in read_frames(path, recording, profile.looks_per_second):
            progress.reach("picture", frame.time / rows)
            yield frame

    with (
        progress.timed("picture"),
        ThreadPoolExecutor(CALLS_AT_ONCE) as pool,
    ):
        channel = PictureChannel(rows, profile, pool) if embed else None
        on_crop = channel.add if channel else None
        sightings = watch(
            frames(),
            profile.looks_per_second,
            on_crop,
            profile.crops_per_second,
            recording.picture_bits_per_second,
        )
        embeddings = {"picture": channel.embeddings()} if channel else {}
    progress.reach("picture", 1)
    signals = {name: _to_length(values, rows) for name, values in sightings.signals.items()}
    lost = sightings.condition.lost
    return Seen(
        sightings.region, blanked(signals, lost), blanked(embeddings, lost), sightings.condition
    )


def _to_length(values: np.ndarray, rows: int) -> np.ndarray:
    return np.pad(values[:rows], (0, max(0, rows - len(values))), constant_values=np.nan)
