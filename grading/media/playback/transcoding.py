"""H.264 and AAC made from the same picture and sound that the analysis gets."""

import math
from collections.abc import Iterator
from fractions import Fraction

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from grading.media.container import FilePath
from grading.media.description import Probe
from grading.media.frames import read_frames
from grading.media.sound import sound_blocks

LONG_SIDE_PIXELS, SHORT_SIDE_PIXELS = 1280, 720
FRAMES_PER_SECOND = 30
# A picture that stands still is sent again this often, so that a seek always finds one near.
REPEAT_SECONDS = 0.5
KEYFRAME_SECONDS = 4.0
# No B-frames: with uneven frame times they make MP4 misstate where the picture starts and ends.
X264_OPTIONS = {"preset": "veryfast", "crf": "23", "bf": "0", "profile": "high"}
SOUND_RATE = 48_000
SOUND_BITS_PER_SECOND = 96_000


def encoded_picture(path: FilePath, probe: Probe, output: OutputContainer) -> Iterator[av.Packet]:
    """Add an H.264 track to `output` at once, and give its packets."""
    stream = output.add_stream("libx264", rate=FRAMES_PER_SECOND, options=X264_OPTIONS)
    assert isinstance(stream, av.VideoStream)
    stream.width, stream.height = _fitted(probe.width or 0, probe.height or 0)
    stream.pix_fmt = "yuv420p"
    stream.thread_type = "FRAME"
    encoder = stream.codec_context
    encoder.colorspace, encoder.color_range = Colorspace.ITU709, ColorRange.MPEG
    encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.BT709

    def encoded() -> Iterator[av.Packet]:
        keyframe = -math.inf
        for time, picture in _pictures(path, probe, stream.width, stream.height):
            picture.pts = round(time * FRAMES_PER_SECOND)
            picture.time_base = Fraction(1, FRAMES_PER_SECOND)
            picture.pict_type = PictureType.NONE
            if time - keyframe >= KEYFRAME_SECONDS:
                picture.pict_type, keyframe = PictureType.I, time
            yield from stream.encode(picture)
        yield from stream.encode(None)

    return encoded()


def encoded_sound(path: FilePath, probe: Probe, output: OutputContainer) -> Iterator[av.Packet]:
    """Add a mono AAC track to `output` at once, and give its packets."""
    stream = output.add_stream("aac", rate=SOUND_RATE, options={"aac_coder": "fast"}, layout="mono")
    stream.bit_rate = SOUND_BITS_PER_SECOND

    def encoded() -> Iterator[av.Packet]:
        position = 0
        for samples in _unbroken_sound(path, probe):
            frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
            frame.sample_rate, frame.time_base = SOUND_RATE, Fraction(1, SOUND_RATE)
            frame.pts = position
            position += len(samples)
            yield from stream.encode(frame)
        yield from stream.encode(None)

    return encoded()


def _fitted(width: int, height: int) -> tuple[int, int]:
    """At most 720p either way up, in the even numbers that 4:2:0 needs."""
    scale = min(1, LONG_SIDE_PIXELS / max(width, height), SHORT_SIDE_PIXELS / min(width, height))
    return max(2, round(width * scale) // 2 * 2), max(2, round(height * scale) // 2 * 2)


def _pictures(
    path: FilePath, probe: Probe, width: int, height: int
) -> Iterator[tuple[float, av.VideoFrame]]:
    reformatter = VideoReformatter()
    picture = None
    sent = time = 0.0
    for frame in read_frames(path, probe, FRAMES_PER_SECOND):
        # The first picture also covers a late start, which players would otherwise close up.
        time = 0.0 if picture is None else frame.time
        if picture is None or not frame.repeated:
            picture = reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(frame.resized(width, height)),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                threads=1,
            )
        elif time - sent < REPEAT_SECONDS:
            continue
        sent = time
        yield time, picture
    if picture is not None and time > sent:
        yield time, picture


def _unbroken_sound(path: FilePath, probe: Probe) -> Iterator[np.ndarray]:
    """Gaps are filled with silence: players close them up, and drift out of sync."""
    position = 0
    for block in sound_blocks(path, probe, SOUND_RATE):
        yield from _silence(block.start - position)
        yield block.samples
        position = block.start + len(block.samples)
    yield from _silence(round(probe.seconds * SOUND_RATE) - position)


def _silence(samples: int) -> Iterator[np.ndarray]:
    for done in range(0, samples, SOUND_RATE):
        yield np.zeros(min(SOUND_RATE, samples - done), np.float32)
