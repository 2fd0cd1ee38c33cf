"""Which tracks all current browsers play as they are, and how they are copied.

A form is the container that can carry a track unchanged: "mp4", "webm", or `None` for neither.
"""

from collections.abc import Iterator

import av
from av.container import InputContainer, OutputContainer

from grading.media.colour import is_hdr
from grading.media.container import (
    FilePath,
    decode,
    is_kind,
    open_recording,
    packets,
    tick_seconds,
)
from grading.media.description import Probe
from grading.media.sound import sound_blocks

PICTURE_FORMS = {"h264": "mp4", "vp8": "webm", "vp9": "webm"}
SOUND_FORMS = {"aac": "mp4", "opus": "webm"}
H264_PROFILES = ("Constrained Baseline", "Baseline", "Main", "High")
AAC_PROFILES = ("LC", "HE-AAC", "HE-AACv2")
PLAIN_FORMATS = ("yuv420p", "yuvj420p")
# Encoders put up to this much before the start of the sound.
PRIMING_SECONDS = 0.25
# A seek decodes from the keyframe before it, so a longer stretch without one makes it drag.
KEYFRAME_GAP_SECONDS = 30.0
# Enough to tell how the channels relate.
LISTENING_RATE = 8000


def picture_form(path: FilePath, probe: Probe) -> str | None:
    # Browsers agree on a turn in MP4, but not on a mirror, on fields or on wide pixels.
    mirrored = probe.transposed ^ probe.flipped_x ^ probe.flipped_y
    unusual = mirrored or probe.interlaced or probe.pixel_aspect != 1
    if probe.video_stream is None or probe.truncated or unusual:
        return None
    with open_recording(path) as container:
        stream = container.streams[probe.video_stream]
        form = PICTURE_FORMS.get(stream.codec_context.name)
        if form is None or not is_kind(container, "mov", "matroska"):
            return None
        if form == "mp4" and stream.profile not in H264_PROFILES:
            return None
        if form == "webm" and (probe.flipped_x or probe.flipped_y):
            return None
        return form if _is_plain_picture(container, stream, form) else None


def sound_form(path: FilePath, probe: Probe) -> str | None:
    if probe.audio_stream is None or probe.truncated:
        return None
    with open_recording(path) as container:
        stream = container.streams[probe.audio_stream]
        assert isinstance(stream, av.AudioStream)
        form = SOUND_FORMS.get(stream.codec_context.name)
        if form is None or not is_kind(container, "mov", "matroska") or stream.channels > 2:
            return None
        if form == "mp4" and stream.profile not in AAC_PROFILES:
            return None
        # Sound trimmed off by an edit list is still in the file, and must not be served.
        trimmed = 0.0
        latest = None
        for packet in packets(container, [stream]):
            stamp = packet.pts or 0
            if packet.is_corrupt or (latest is not None and stamp <= latest):
                return None
            latest = stamp
            trimmed += packet.is_discard * (packet.duration or 0) * tick_seconds(stream)
    if trimmed > PRIMING_SECONDS:
        return None
    return None if any(b.mended for b in sound_blocks(path, probe, LISTENING_RATE)) else form


def copied_track(
    container: InputContainer, index: int, probe: Probe, output: OutputContainer
) -> Iterator[av.Packet]:
    """Add the track to `output` at once, and give its packets on the recording's clock."""
    source = container.streams[index]
    target = output.add_stream_from_template(source)
    target.metadata.clear()
    shift = round(probe.origin / tick_seconds(source))

    def moved() -> Iterator[av.Packet]:
        for packet in packets(container, [source]):
            packet.pts = (packet.pts or 0) - shift
            packet.dts = None if packet.dts is None else packet.dts - shift
            packet.stream = target
            yield packet

    return moved()


def _is_plain_picture(container: InputContainer, stream: av.stream.Stream, form: str) -> bool:
    """Whole, untrimmed, in order, seekable, and 8-bit 4:2:0 at each keyframe."""
    gap = KEYFRAME_GAP_SECONDS / tick_seconds(stream)
    # Chrome gives several frames one timestamp, which only WebM can store.
    least_step = 0 if form == "webm" else 1
    sizes = set()
    keyframe = latest = None
    for packet in packets(container, [stream]):
        stamp = packet.pts or 0
        if packet.is_corrupt or packet.is_discard:
            return False
        if packet.dts is not None:
            if packet.dts > stamp or (latest is not None and packet.dts < latest + least_step):
                return False
            latest = packet.dts
        if packet.is_keyframe:
            keyframe = stamp
            frames = decode(stream, packet) + decode(stream, None)
            stream.codec_context.flush_buffers()
            if not frames or is_hdr(frames[0]) or frames[0].format.name not in PLAIN_FORMATS:
                return False
            sizes.add((frames[0].width, frames[0].height))
        if keyframe is None or stamp - keyframe > gap:
            return False
    return form == "webm" or len(sizes) == 1
