"""The picture on screen at regular instants, from one streaming decode of as little as it takes."""

import math
from bisect import bisect_right, insort
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import av
from av.container import InputContainer
from av.video.frame import PictureType

from grading.media.container import (
    FilePath,
    decode,
    is_kind,
    open_recording,
    packets,
    tick_seconds,
)
from grading.media.description import Probe
from grading.media.picture import Picture

# Matroska rounds timestamps to this.
ROUNDING_SECONDS = 0.001
# A picture that begins this soon after an instant stands for it: tracks rarely start together.
LEAD_SECONDS = 0.25
# The most by which decoding order and the order on screen differ.
REORDER_SECONDS = 1.0
# Twice as far as H.264 and HEVC may store a frame from its place on screen.
REORDER_PACKETS = 32


class Frame(Picture):
    """The picture on screen at `time`. It is `repeated` if it was so at the last instant too."""

    def __init__(self, decoded: av.VideoFrame, probe: Probe, time: float, repeated: bool) -> None:
        super().__init__(decoded, probe)
        self.time = time
        self.repeated = repeated


@dataclass(frozen=True)
class _Instants:
    """The times k / per_second for k from `first` up to, but without, `stop`."""

    per_second: float
    first: int
    stop: int

    def before(self, time: float) -> int:
        """The k at which a frame with this timestamp is first on screen."""
        if time == math.inf:
            return self.stop
        k = math.ceil((time - ROUNDING_SECONDS) * self.per_second)
        return min(max(k, self.first), self.stop)


def read_frames(
    path: FilePath, probe: Probe, per_second: float, start: float = 0.0, end: float | None = None
) -> Generator[Frame, None, None]:
    """A frame for each instant k / per_second, from `start` and before `end`, with a picture."""
    if not 0 < per_second < math.inf:
        raise ValueError("per_second must be above zero")
    start = max(start, probe.picture_start - LEAD_SECONDS, 0.0)
    end = min(math.inf if end is None else end, probe.picture_end - ROUNDING_SECONDS)
    # Rounded, so that 0.3 * 10 is not past 3.
    first, stop = (math.ceil(round(time * per_second, 6)) for time in (start, end))
    if probe.video_stream is None or first >= stop:
        return
    instants = _Instants(per_second, first, stop)
    with open_recording(path) as container:
        stream = container.streams[probe.video_stream]
        tick = tick_seconds(stream)
        _seek(container, stream, probe, first / per_second)
        k, shown, repeated = first, None, False
        for decoded in chain(_decode_needed(container, stream, probe, instants), [None]):
            time = math.inf if decoded is None else (decoded.pts or 0) * tick - probe.origin
            due = instants.before(time)
            shown = shown or decoded
            while k < due and shown is not None:
                yield Frame(shown, probe, k / per_second, repeated)
                k, repeated = k + 1, True
            if k == stop:
                return
            if decoded is not shown:
                shown, repeated = decoded, False


def _seek(container: InputContainer, stream: av.stream.Stream, probe: Probe, time: float) -> None:
    """Go to a keyframe before `time`. Where that isn't sure, packets are read up to it instead."""
    # An index may go by decoding order, which runs a little ahead of the screen.
    early = time - REORDER_SECONDS
    if early > probe.picture_start and is_kind(container, "mov", "matroska"):
        with suppress(av.error.PermissionError):  # FFmpeg's "no keyframe there"
            container.seek(round((early + probe.origin) / tick_seconds(stream)), stream=stream)


def _decode_needed(
    container: InputContainer, stream: av.stream.Stream, probe: Probe, instants: _Instants
) -> Iterator[av.VideoFrame]:
    """Decode the wanted frames and those they rest on, each bit for bit as in a full decode."""
    decoder = stream.codec_context
    can_skip = _can_skip_unreferenced(decoder, probe)
    waiting: list[tuple[av.Packet, bool]] = []
    keyframes: list[bool] = []
    started = False

    def run(packet: av.Packet | None) -> Iterator[av.VideoFrame]:
        for frame in decode(stream, packet):
            if frame.key_frame and len(keyframes) < 2:
                keyframes.append(frame.pict_type == PictureType.I)
            yield frame

    for packet, wanted, opens in _planned(container, stream, probe, instants):
        # Nothing needs what follows the last wanted frame before a keyframe. But some streams
        # only begin to refresh the picture there, which their second keyframe gives away.
        if opens and waiting and (not started or keyframes == [True, True]):
            waiting.clear()
            if started:
                yield from run(None)
                decoder.flush_buffers()
        waiting.append((packet, wanted))
        if wanted:
            started = True
            for due, needed in waiting:
                if can_skip:
                    decoder.skip_frame = "DEFAULT" if needed else "NONREF"
                yield from run(due)
            waiting.clear()
    yield from run(None)


def _planned(
    container: InputContainer, stream: av.stream.Stream, probe: Probe, instants: _Instants
) -> Iterator[tuple[av.Packet, bool, bool]]:
    """Each packet, whether an instant shows it, and whether decoding could begin with it."""
    tick = tick_seconds(stream)
    # Fields may come as packets of their own, and AVI doesn't store the order on screen.
    unpredictable = probe.interlaced or is_kind(container, "avi")
    ahead: deque[av.Packet] = deque()
    stamps: list[int] = []
    source = packets(container, [stream])
    while True:
        while len(ahead) <= REORDER_PACKETS and (packet := next(source, None)) is not None:
            ahead.append(packet)
            if not packet.is_discard:
                insort(stamps, packet.pts or 0)
        if not ahead:
            return
        del stamps[: -3 * REORDER_PACKETS]
        packet = ahead.popleft()
        stamp = packet.pts or 0
        time = stamp * tick - probe.origin
        place = bisect_right(stamps, stamp)
        until = stamps[place] * tick - probe.origin if place < len(stamps) else math.inf
        is_first = time <= probe.picture_start + ROUNDING_SECONDS
        since = instants.first if is_first else instants.before(time)
        wanted = since < instants.before(until) and not packet.is_discard
        if unpredictable:
            wanted = instants.before(until + REORDER_SECONDS) > instants.first
        # Frames that are stored after a keyframe but shown before it reach back across it.
        opens = packet.is_keyframe and (
            time + REORDER_SECONDS < instants.first / instants.per_second
            or all((later.pts or 0) >= stamp for later in ahead)
        )
        yield packet, wanted, opens
        if instants.before(stamps[0] * tick - probe.origin) == instants.stop:
            return


def _can_skip_unreferenced(decoder: av.CodecContext, probe: Probe) -> bool:
    if decoder.name == "hevc":
        # Its "unreferenced" frames may serve a higher temporal layer. Byte 21 of hvcC counts those.
        record = decoder.extradata or b""
        return len(record) > 21 and record[0] == 1 and record[21] >> 3 & 7 == 1
    return decoder.name == "h264" and not probe.interlaced
