"""Whether a file is a usable recording, and what is in it. Reads packets, and decodes little."""

import math
import struct
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Stream

from grading.errors import RefusedRecording
from grading.media.container import (
    FilePath,
    is_kind,
    open_recording,
    packets,
    tick_seconds,
)
from grading.media.description import Limits, Probe
from grading.media.tracks import audible_track, first_frame, picture_tracks, sound_tracks
from grading.media.truncation import NEVER_BLANK_CODECS, is_blank, is_truncated
from grading.messages import joined
from grading.sentences import Template

__all__ = ["Limits", "Probe", "probe"]

# Encoders pad the sound, so a recording of exactly the limit comes out a little longer.
GRACE_SECONDS = 0.5
# Pixels wider or narrower than this are a false tag.
WIDEST_PIXEL_ASPECT = 4.0
# After a seek to the limit, this many packets are enough to get past it.
PACKETS_PAST_LIMIT = 5000
# A bit rate counts as the peak if so many seconds reach it.
PEAK_SECONDS = 3
# A slow capture has few bits a second but sharp frames, so its bit rate is reckoned at this.
MIN_FRAME_RATE = 15


@dataclass
class _Extent:
    """Where a stream's packets lie, in seconds on the file's clock."""

    start: float = math.inf
    end: float = -math.inf
    packets: int = 0
    ends_blank: bool = False
    bits: Counter[int] = field(default_factory=Counter)  # in each second

    @property
    def peak_bits_per_second(self) -> int:
        whole_seconds = max(1, len(self.bits) - 2)
        return self.bits.most_common(min(PEAK_SECONDS, whole_seconds))[-1][1]


def probe(path: FilePath, limits: Limits = Limits()) -> Probe:  # noqa: B008
    """Describe the recording, or raise `RefusedRecording`."""
    _check_bytes(path, limits)
    with open_recording(path) as container:
        pictures, sounds = picture_tracks(container), sound_tracks(container)
        for stream in pictures[:1]:
            _check_pixels(path, stream.width, stream.height, limits)
        _check_claimed_length(path, container, limits)
        extents = _extents(path, container, [*pictures, *sounds], limits)
        truncated = is_truncated(path, container) or any(e.ends_blank for e in extents.values())

        sound = audible_track(
            path, [s.index for s in sounds if s.index in extents and first_frame(path, s.index)]
        )
        picture, frame = _first_picture(path, [s for s in pictures if s.index in extents])
        indexes = (sound, picture.index if picture else None)
        chosen = [extents[index] for index in indexes if index is not None]
        if not chosen:
            raise RefusedRecording(
                path, Template.UNFINISHED.fill() if truncated else _nothing_usable(container)
            )
        if sound is None and chosen[0].packets == 1:
            raise RefusedRecording(
                path, Template.UNFINISHED.fill() if truncated else Template.STILL.fill()
            )

        # Packets before the container's start only prime the decoder.
        origin = min(extent.start for extent in chosen)
        if container.start_time is not None and container.start_time / av.time_base < origin + 1:
            origin = max(origin, container.start_time / av.time_base)
        seconds = max(0.0, max(extent.end for extent in chosen) - origin)
        found = Probe(seconds, truncated, origin, audio_stream=sound)
        if sound is not None:
            found = replace(found, sound_bits_per_second=extents[sound].peak_bits_per_second)
        if picture is None or frame is None:
            return found
        _check_pixels(path, frame.width, frame.height, limits)
        return _with_picture(found, picture, frame, extents[picture.index])


def _nothing_usable(container: InputContainer) -> str:
    return (
        Template.STILL.fill()
        if any(s.codec_context for s in container.streams.video)
        else Template.NOTHING_TO_DECODE.fill()
    )


def _first_picture(
    path: FilePath, streams: list[av.VideoStream]
) -> tuple[av.VideoStream | None, av.VideoFrame | None]:
    for stream in streams:
        if isinstance(frame := first_frame(path, stream.index), av.VideoFrame):
            return stream, frame
    return None, None


def _with_picture(
    found: Probe, stream: av.VideoStream, frame: av.VideoFrame, extent: _Extent
) -> Probe:
    aspect = float(stream.sample_aspect_ratio or 1)
    if not 1 / WIDEST_PIXEL_ASPECT <= aspect <= WIDEST_PIXEL_ASPECT:
        aspect = 1.0
    # The matrix shows stored (x, y) at (a x + c y, b x + d y). An angle alone would lose a mirror.
    matrix = frame.side_data.get("DISPLAYMATRIX")
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix)) if matrix else (1, 0, 0, 0, 1)
    transposed = abs(b) > abs(a)
    width, height = max(1, round(frame.width * aspect)), frame.height
    frame_rate = extent.packets / max(extent.end - extent.start, 1.0)
    return replace(
        found,
        video_stream=stream.index,
        width=height if transposed else width,
        height=width if transposed else height,
        picture_start=max(0.0, extent.start - found.origin),
        picture_end=extent.end - found.origin,
        pixel_aspect=aspect,
        interlaced=frame.interlaced_frame,
        transposed=transposed,
        flipped_x=(c if transposed else a) < 0,
        flipped_y=(b if transposed else d) < 0,
        picture_bits_per_second=extent.bits.total()
        / extent.packets
        * max(frame_rate, MIN_FRAME_RATE),
    )


def _extents(
    path: FilePath, container: InputContainer, streams: list[Stream], limits: Limits
) -> dict[int, _Extent]:
    ticks = {stream.index: tick_seconds(stream) for stream in streams}
    extents = {index: _Extent() for index in ticks}
    never_blank = {s.index for s in streams if s.codec_context.name in NEVER_BLANK_CODECS}
    earliest, longest = math.inf, limits.seconds + GRACE_SECONDS
    for packet in packets(container, streams):
        if packet.is_discard or packet.pts is None:
            continue
        extent, tick = extents[packet.stream_index], ticks[packet.stream_index]
        extent.ends_blank = packet.stream_index in never_blank and is_blank(packet)
        if extent.ends_blank:
            continue
        start = packet.pts * tick
        end = start + (packet.duration or 0) * tick
        extent.packets += 1
        extent.bits[int(start)] += 8 * packet.size
        if start < extent.start:
            extent.start, earliest = start, min(earliest, start)
        if end > extent.end:
            extent.end = end
            if end - earliest > longest:
                raise _too_long(path, limits)
    return {index: extent for index, extent in extents.items() if extent.packets}


def _check_claimed_length(path: FilePath, container: InputContainer, limits: Limits) -> None:
    """Where a header says "too long", look at that place rather than read gigabytes up to it."""
    longest = limits.seconds + GRACE_SECONDS
    if (container.duration or 0) / av.time_base <= longest or not is_kind(
        container, "mov", "matroska"
    ):
        return
    limit = (container.start_time or 0) / av.time_base + longest
    with open_recording(path) as again:
        try:
            again.seek(round(limit * av.time_base))
        except av.FFmpegError:
            return
        streams = [*picture_tracks(again), *sound_tracks(again)]
        for packet in islice(packets(again, streams), PACKETS_PAST_LIMIT):
            if not packet.is_discard and (packet.pts or 0) * packet.time_base > limit:
                raise _too_long(path, limits)


def _too_long(path: FilePath, limits: Limits) -> RefusedRecording:
    minutes = limits.seconds / 60
    if minutes >= 2:
        cause = Template.OVER_MINUTES.fill(limit=f"{minutes:.4g}")
    else:
        cause = Template.OVER_SECONDS.fill(limit=f"{limits.seconds:g}")
    return RefusedRecording(path, joined(cause, Template.SHORTEN.fill()))


def _check_bytes(path: FilePath, limits: Limits) -> None:
    if not Path(path).is_file():
        return
    size = Path(path).stat().st_size
    if size == 0:
        raise RefusedRecording(path, Template.EMPTY.fill())
    if size > limits.bytes:
        megabytes = limits.bytes / 1024**2
        if megabytes >= 1024:
            cause = Template.OVER_GIGABYTES.fill(limit=f"{megabytes / 1024:.3g}")
        else:
            cause = Template.OVER_MEGABYTES.fill(limit=f"{megabytes:.4g}")
        raise RefusedRecording(path, joined(cause, Template.COMPRESS.fill()))


def _check_pixels(path: FilePath, width: int, height: int, limits: Limits) -> None:
    if width * height > limits.pixels:
        limit = f"{limits.pixels / 1e6:.2g}"
        cause = Template.OVER_PIXELS.fill(width=width, height=height, limit=limit)
        raise RefusedRecording(path, joined(cause, Template.SCALE_DOWN.fill()))
