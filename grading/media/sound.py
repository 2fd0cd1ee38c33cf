"""The recording's sound as one channel, placed on its clock by timestamps."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import av
import numpy as np
from av.container import InputContainer

from grading.media.container import FilePath, decode_all, open_recording, tick_seconds
from grading.media.description import Probe

SAMPLE_RATE = 16_000

BLOCK_SECONDS = 1.0
# Browsers stamp sound unevenly. A larger step than this is a real gap or overlap.
JITTER_SECONDS = 0.08
# A channel this far below the loudest (20 dB) holds nothing, and would only halve the level.
DEAD_POWER_SHARE = 0.01
INVERTED_CORRELATION = -0.5
# How much of the channels' past counts in each new block, so that a pause doesn't change the mix.
MIX_MEMORY = 0.8


@dataclass(frozen=True)
class SoundBlock:
    """Mono samples from the sample `start` on. `mended` if a player's plain mix would differ."""

    start: int
    samples: np.ndarray
    mended: bool


def read_sound(path: FilePath, probe: Probe, until: float = math.inf) -> np.ndarray:
    """Float32 samples for all of `probe.seconds` or up to `until`, zero where there is no sound.

    Empty if the recording has no sound track.
    """
    seconds = min(probe.seconds, until) if probe.has_audio else 0
    sound = np.zeros(round(seconds * SAMPLE_RATE), np.float32)
    for block in sound_blocks(path, probe, SAMPLE_RATE):
        if block.start >= len(sound):
            break
        room = sound[block.start : block.start + len(block.samples)]
        room[:] = block.samples[: len(room)]
    return sound


def sound_blocks(path: FilePath, probe: Probe, rate: int) -> Iterator[SoundBlock]:
    """The sound in order, in blocks that never overlap and lie within `probe.seconds`."""
    if probe.audio_stream is None:
        return
    with open_recording(path) as container:
        yield from blocks_onward(container, probe, rate)


def blocks_onward(container: InputContainer, probe: Probe, rate: int) -> Iterator[SoundBlock]:
    """The sound from wherever the container stands."""
    assert probe.audio_stream is not None
    written, total = 0, round(probe.seconds * rate)
    covariance = np.zeros((0, 0))
    stream = container.streams[probe.audio_stream]
    frames = decode_all(container, stream)
    for start, channels, broke in _resampled(frames, tick_seconds(stream), probe.origin, rate):
        np.nan_to_num(channels, copy=False, posinf=1, neginf=-1)
        if len(covariance) != len(channels):
            covariance = np.zeros((len(channels), len(channels)))
        covariance = MIX_MEMORY * covariance + np.einsum(
            "it,jt->ij", channels, channels, dtype=np.float64
        )
        weights = _mix(covariance)
        first, last = max(start, written), min(start + channels.shape[1], total)
        if first < last:
            mono = np.einsum("i,it->t", weights, channels[:, first - start : last - start])
            yield SoundBlock(first, mono.clip(-1, 1), broke or bool((weights <= 0).any()))
            written = last


def _mix(covariance: np.ndarray) -> np.ndarray:
    """Weights for the mean of the live channels, with inverted ones turned back."""
    power = covariance.diagonal()
    loudest = power.argmax()
    live = power >= DEAD_POWER_SHARE * power[loudest]
    inverted = covariance[loudest] < INVERTED_CORRELATION * np.sqrt(power * power[loudest])
    signs = np.where(inverted, -1, 1) * live
    # Which channel is loudest varies, and must not flip the result from block to block.
    return (signs * signs[live.argmax()] / live.sum()).astype(np.float32)


def _resampled(
    frames: Iterable[av.AudioFrame], tick: float, origin: float, rate: int
) -> Iterator[tuple[int, np.ndarray, bool]]:
    """Each block's first sample, its channels, and whether the sound has broken off before it."""
    run, broke = None, False
    for frame in frames:
        expected = run.end if run else 0.0
        time = expected if frame.pts is None else frame.pts * tick - origin
        if run is None or run.form != _form(frame) or abs(time - expected) > JITTER_SECONDS:
            if run:
                yield from ((*block, broke) for block in run.finish())
                broke = True
            run = _Run(frame, time, rate)
        for block in run.add(frame):
            yield *block, broke
    if run:
        yield from ((*block, broke) for block in run.finish())


def _form(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


class _Run:
    """A stretch of sound with no gap and no change of form, resampled a block at a time."""

    def __init__(self, first: av.AudioFrame, time: float, rate: int) -> None:
        self.form = _form(first)
        self.end = time
        self._position = round(time * rate)
        self._queue = av.AudioFifo()
        self._resampler = av.AudioResampler("flt", rate=rate)

    def add(self, frame: av.AudioFrame) -> list[tuple[int, np.ndarray]]:
        self.end += frame.samples / frame.sample_rate
        frame.pts = None
        self._queue.write(frame)
        if self._queue.samples < BLOCK_SECONDS * frame.sample_rate:
            return []
        return self._convert(self._queue.read())

    def finish(self) -> list[tuple[int, np.ndarray]]:
        rest = self._convert(self._queue.read()) if self._queue.samples else []
        return rest + self._convert(None)

    def _convert(self, frame: av.AudioFrame | None) -> list[tuple[int, np.ndarray]]:
        blocks = []
        for converted in self._resampler.resample(frame):
            channels = converted.to_ndarray().reshape(converted.samples, -1).T.copy()
            blocks.append((self._position, channels))
            self._position += converted.samples
        return blocks
