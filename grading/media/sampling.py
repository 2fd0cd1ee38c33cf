"""A few pictures and excerpts from all through a recording, at a cost that ignores its length."""

from contextlib import suppress
from itertools import islice

import av
import numpy as np
from av.container import InputContainer

from grading.media.container import FilePath, decode_all, open_recording, tick_seconds
from grading.media.description import Probe
from grading.media.frames import Frame
from grading.media.sound import SAMPLE_RATE, blocks_onward, read_sound

PICTURES = 8
# Each picture is decoded from the keyframe before it, as far as this allows.
DECODED_PIXELS_PER_PICTURE = 25 * 1280 * 720
MAX_FRAMES_PER_PICTURE = 100
EXCERPTS, EXCERPT_SECONDS = 6, 8


def sample_frames(path: FilePath, probe: Probe) -> list[Frame]:
    if probe.video_stream is None or not probe.width or not probe.height:
        return []
    affordable = DECODED_PIXELS_PER_PICTURE // (probe.width * probe.height)
    frames: dict[float, Frame] = {}
    with open_recording(path) as container:
        stream = container.streams[probe.video_stream]
        for wanted in _middles(probe.picture_start, probe.picture_end, PICTURES):
            _seek(container, probe, stream.index, wanted)
            frame = None
            onward = decode_all(container, stream)
            for decoded in islice(onward, 1 + min(affordable, MAX_FRAMES_PER_PICTURE)):
                time = (decoded.pts or 0) * tick_seconds(stream) - probe.origin
                frame = Frame(decoded, probe, time, repeated=False)
                if time >= wanted:
                    break
            if frame:
                frames[frame.time] = frame
    return [frames[time] for time in sorted(frames)]


def sample_sound(path: FilePath, probe: Probe) -> np.ndarray:
    """Evenly spread excerpts played end to end, or all the sound if that is no longer."""
    if probe.audio_stream is None or probe.seconds <= EXCERPTS * EXCERPT_SECONDS:
        return read_sound(path, probe)
    excerpts = np.zeros((EXCERPTS, EXCERPT_SECONDS * SAMPLE_RATE), np.float32)
    with open_recording(path) as container:
        for excerpt, middle in zip(excerpts, _middles(0, probe.seconds, EXCERPTS), strict=True):
            _seek(container, probe, probe.audio_stream, middle - EXCERPT_SECONDS / 2)
            first = None
            for block in blocks_onward(container, probe, SAMPLE_RATE):
                first = block.start if first is None else first
                room = excerpt[block.start - first :]
                room[: len(block.samples)] = block.samples[: len(room)]
                if len(room) <= len(block.samples):
                    break
    return excerpts.ravel()


def _middles(start: float, end: float, parts: int) -> list[float]:
    return [start + (end - start) * (part + 0.5) / parts for part in range(parts)]


def _seek(container: InputContainer, probe: Probe, index: int, time: float) -> None:
    """Where a file can't seek, the samples follow one another instead."""
    stream = container.streams[index]
    stream.codec_context.flush_buffers()
    with suppress(av.FFmpegError):
        container.seek(round((time + probe.origin) / tick_seconds(stream)), stream=stream)
