"""The picture on screen at regular instants, from one streaming decode of as little as it takes."""

import math
from bisect import bisect_right, insort
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import av
from av.container import InputContainer
from av.video.frame import PictureType

from grading.media.colour import UNTAGGED_MATRIX
from grading.media.container import (
    FilePath,
    decode,
    is_kind,
    open_recording,
    packets,
    stores_screen_order,
    tick_seconds,
)
from grading.media.description import Probe
from grading.media.picture import Picture
from grading.runtime.cores import DECODER_THREADS

# Matroska rounds timestamps to this.
ROUNDING_SECONDS = 0.001
# A picture that begins this soon after an instant stands for it: tracks rarely start together.
LEAD_SECONDS = 0.25
# The most by which decoding order and the order on screen differ.
REORDER_SECONDS = 1.0
# Twice as far as H.264 and HEVC may store a frame from its place on screen.
REORDER_PACKETS = 32
MAX_PIXELS_FOR_ONE_THREAD = 1280 * 720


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


class _Step(NamedTuple):
    packet: av.Packet
    # An instant shows this packet's frame.
    wanted: bool
    # Decoding could begin with it.
    opens: bool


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
        assert isinstance(stream, av.VideoStream)
        tick = tick_seconds(stream)
        may_jump = _keyframes_stand_alone(path, stream.index)
        if may_jump:
            _seek(container, stream, probe, first / per_second)
        steps = _needed(_planned(container, stream, probe, instants), may_jump)
        k, shown, repeated = first, None, False
        for decoded in chain(_decoded(container, stream, probe, steps), [None]):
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


def entry_times(path: FilePath, probe: Probe) -> list[float]:
    """The times, in order, at which reading can begin without decoding what comes before."""
    if probe.video_stream is None or not _keyframes_stand_alone(path, probe.video_stream):
        return []
    with open_recording(path) as container:
        stream = container.streams[probe.video_stream]
        stamps = [packet.pts or 0 for packet in packets(container, [stream]) if packet.is_keyframe]
        return sorted(stamp * tick_seconds(stream) - probe.origin for stamp in stamps)


def _seek(container: InputContainer, stream: av.VideoStream, probe: Probe, time: float) -> None:
    """Go to a keyframe before `time`. Where that isn't sure, packets are read up to it instead."""
    # An index may go by decoding order, which runs a little ahead of the screen.
    early = time - REORDER_SECONDS
    if early > probe.picture_start and is_kind(container, "mov", "matroska"):
        with suppress(av.FFmpegError):
            container.seek(round((early + probe.origin) / tick_seconds(stream)), stream=stream)


def _keyframes_stand_alone(path: FilePath, index: int) -> bool:
    """Some H.264 only begins its refresh at a keyframe, and can't be entered there."""
    with open_recording(path) as container:
        stream = container.streams[index]
        if stream.codec_context.name != "h264":
            return True
        keyframes = (packet for packet in packets(container, [stream]) if packet.is_keyframe)
        for second in islice(keyframes, 1, 2):
            frames = decode(stream, second) + decode(stream, None)
            return any(frame.pict_type == PictureType.I for frame in frames)
    return True


def _needed(planned: Iterator[_Step], may_jump: bool) -> Iterator[_Step | None]:
    """Leave out what lies between a wanted frame and the next keyframe. `None` marks the jump."""
    waiting: list[_Step] = []
    for step in planned:
        if step.opens and waiting:
            waiting.clear()
            yield None
        waiting.append(step)
        if step.wanted or not may_jump:
            yield from waiting
            waiting.clear()
    yield None


def _decoded(
    container: InputContainer, stream: av.VideoStream, probe: Probe, steps: Iterator[_Step | None]
) -> Iterator[av.VideoFrame]:
    """The wanted frames and those they rest on, each bit for bit as in a full decode."""
    decoder = stream.codec_context
    can_skip = _can_skip_unreferenced(decoder, probe)
    # VP8 has no field for its colour matrix, and its decoder overwrites the container's.
    matrix = stream.colorspace if decoder.name == "vp8" else UNTAGGED_MATRIX
    restamp = not stores_screen_order(container)
    # Threads hold frames back, and restamping counts on how many the decoder holds.
    if (probe.width or 0) * (probe.height or 0) > MAX_PIXELS_FOR_ONE_THREAD and not restamp:
        decoder.thread_type, decoder.thread_count = "FRAME", DECODER_THREADS
    stamps: deque[int | None] = deque()
    for step in steps:
        if step and can_skip:
            decoder.skip_frame = "DEFAULT" if step.wanted else "NONREF"
        frames = decode(stream, step.packet if step else None)
        if step and restamp:
            stamps.append(step.packet.pts)
            # No more can be inside the decoder: the rest were packets that gave no frame.
            while len(stamps) > decoder.reorder_depth + 1:
                stamps.popleft()
        for frame in frames:
            if stamps:
                frame.pts = stamps.popleft()
            if matrix != UNTAGGED_MATRIX:
                frame.colorspace = matrix
            yield frame
        if step is None:
            decoder.flush_buffers()
            stamps.clear()


def _planned(
    container: InputContainer, stream: av.VideoStream, probe: Probe, instants: _Instants
) -> Iterator[_Step]:
    """The packets in decoding order, judged by the timestamps of their neighbours."""
    tick = tick_seconds(stream)
    # Fields may come as packets of their own, with timestamps that no frame has.
    unpredictable = probe.interlaced or not stores_screen_order(container)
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
        yield _Step(packet, wanted, opens)
        if stamps and instants.before(stamps[0] * tick - probe.origin) == instants.stop:
            return


def _can_skip_unreferenced(decoder: av.CodecContext, probe: Probe) -> bool:
    if decoder.name == "hevc":
        # Its "unreferenced" frames may serve a higher temporal layer. Byte 21 of hvcC counts those.
        record = decoder.extradata or b""
        return len(record) > 21 and record[0] == 1 and record[21] >> 3 & 7 == 1
    return decoder.name == "h264" and not probe.interlaced
