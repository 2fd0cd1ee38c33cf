"""Which tracks all browsers play as they are, and how they are copied.

Only H.264 and AAC qualify: older iPhones cannot play WebM's codecs.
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

H264_PROFILES = ("Constrained Baseline", "Baseline", "Main", "High")
AAC_PROFILES = ("LC", "HE-AAC", "HE-AACv2")
PLAIN_FORMATS = ("yuv420p", "yuvj420p")
# Encoders put up to this much before the start of the sound.
PRIMING_SECONDS = 0.25
# A seek decodes from the keyframe before it, so a longer stretch without one makes it drag.
KEYFRAME_GAP_SECONDS = 30.0
# Enough to tell how the channels relate.
LISTENING_RATE = 8000


def can_copy_picture(path: FilePath, probe: Probe) -> bool:
    # Browsers agree on a turn in MP4, but not on a mirror, on fields or on wide pixels.
    mirrored = probe.transposed ^ probe.flipped_x ^ probe.flipped_y
    unusual = mirrored or probe.interlaced or probe.pixel_aspect != 1
    if probe.video_stream is None or probe.truncated or unusual:
        return False
    with open_recording(path) as container:
        stream = container.streams[probe.video_stream]
        return (
            is_kind(container, "mov", "matroska")
            and stream.codec_context.name == "h264"
            and stream.profile in H264_PROFILES
            and _is_plain_picture(container, stream)
        )


def can_copy_sound(path: FilePath, probe: Probe) -> bool:
    if probe.audio_stream is None or probe.truncated:
        return False
    with open_recording(path) as container:
        stream = container.streams[probe.audio_stream]
        assert isinstance(stream, av.AudioStream)
        if not is_kind(container, "mov", "matroska") or stream.channels > 2:
            return False
        if stream.codec_context.name != "aac" or stream.profile not in AAC_PROFILES:
            return False
        # Sound trimmed off by an edit list is still in the file, and must not be served.
        trimmed = 0.0
        latest = None
        for packet in packets(container, [stream]):
            stamp = packet.pts or 0
            if packet.is_corrupt or (latest is not None and stamp <= latest):
                return False
            latest = stamp
            trimmed += packet.is_discard * (packet.duration or 0) * tick_seconds(stream)
    if trimmed > PRIMING_SECONDS:
        return False
    return not any(block.mended for block in sound_blocks(path, probe, LISTENING_RATE))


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


def _is_plain_picture(container: InputContainer, stream: av.stream.Stream) -> bool:
    """Whole, untrimmed, in order, seekable, and 8-bit 4:2:0 at each keyframe."""
    gap = KEYFRAME_GAP_SECONDS / tick_seconds(stream)
    sizes = set()
    keyframe = latest = None
    for packet in packets(container, [stream]):
        stamp = packet.pts or 0
        if packet.is_corrupt or packet.is_discard:
            return False
        if packet.dts is not None:
            if packet.dts > stamp or (latest is not None and packet.dts <= latest):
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
    return len(sizes) == 1
