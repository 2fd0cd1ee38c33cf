"""How a recording is cut into blocks that can be analysed apart."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from grading.features import Channel, rows_of
from grading.features.provenance import RELEASED_PARTS, MadeBy
from grading.media.container import FilePath
from grading.media.frames import entry_times
from grading.media.probe import Probe
from grading.speech.prepass import Survey
from grading.vision.presenter import RUN_UP_SECONDS

# Raised with any change to what a plan or a block holds, since workers are updated one by one.
BLOCKS_FORMAT = 4
# Only sound that is decoded from its start is the same to the last bit, and Whisper's words hang
# on that. So each block decodes all that comes before it, and their number has to be bounded.
MAX_SOUND_BLOCKS = 10


@dataclass(frozen=True)
class Block:
    channel: Channel
    start: int
    end: int


@dataclass(frozen=True)
class Plan:
    token: str  # which each block repeats
    recording: Probe
    language: str  # the allowed ones, as in "en,zh"
    profile: str
    embed: bool
    blocks: list[Block]
    # A single sound block takes the survey itself, while the picture is already being watched.
    survey: Survey | None
    timings: dict[str, float]
    made_by: MadeBy = field(default_factory=RELEASED_PARTS.copy)
    format: int = BLOCKS_FORMAT


def sound_blocks(recording: Probe, block_seconds: float) -> list[Block]:
    if not recording.has_audio:
        return []
    rows = rows_of(recording.seconds)
    borders = _even_borders(rows, max(block_seconds, rows / MAX_SOUND_BLOCKS))
    return [Block("sound", start, end) for start, end in pairwise([0, *borders, rows])]


def picture_blocks(path: FilePath, recording: Probe, block_seconds: float) -> list[Block]:
    """A block that would first have to decode half of the one before it stays part of that one."""
    if not recording.has_video:
        return []
    rows = rows_of(recording.seconds)
    if borders := _even_borders(rows, block_seconds):
        entries = [0.0, *entry_times(path, recording)]
        run_ups = {border: max(border - RUN_UP_SECONDS, 0) for border in borders}
        borders = [
            border
            for border, run_up in run_ups.items()
            if run_up - entries[bisect_right(entries, run_up) - 1] <= block_seconds / 2
        ]
    return [Block("picture", start, end) for start, end in pairwise([0, *borders, rows])]


def _even_borders(rows: int, block_seconds: float) -> list[int]:
    count = min(max(round(rows / block_seconds), 1), rows)
    return np.linspace(0, rows, count + 1).round().astype(int)[1:-1].tolist()
