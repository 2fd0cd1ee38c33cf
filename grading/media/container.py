"""The one way in to a recording's file: by content alone, and on past damage."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Stream

from grading.errors import RefusedRecording
from grading.sentences import Template

FilePath = str | PathLike[str]

# FFmpeg's names. Each holds its own media: none can point to another file or a URL.
CONTAINERS = (
    *("mov", "matroska", "mpegts", "mpeg", "avi", "asf", "flv", "ogg", "mxf", "dv"),
    *("mp3", "aac", "wav", "w64", "flac", "amr", "aiff", "caf"),
)
# No decoder allocates a larger picture, whatever a stream switches to midway.
DECODER_PIXELS = 8192 * 4352
# Where a container's clock may restart, a larger step is a join between two takes.
JOIN_BACKWARD_SECONDS = 1.0
JOIN_FORWARD_SECONDS = 30.0


@contextmanager
def open_recording(path: FilePath) -> Iterator[InputContainer]:
    if not Path(path).is_file():
        missing = Template.A_FOLDER if Path(path).is_dir() else Template.NO_FILE
        raise RefusedRecording(path, missing.fill())
    try:
        file = Path(path).open("rb", buffering=0)  # noqa: SIM115
    except PermissionError as error:
        raise RefusedRecording(path, Template.FORBIDDEN.fill()) from error
    with file:
        try:
            # FFmpeg gets a descriptor, so it can read no protocol, pattern or format into a name.
            container = av.open(
                "fd:",
                container_options={
                    "fd": str(file.fileno()),
                    "protocol_whitelist": "fd",
                    "format_whitelist": ",".join(CONTAINERS),
                },
                options={"max_pixels": str(DECODER_PIXELS)},
                metadata_errors="replace",
            )
        except av.FFmpegError as error:
            _raise_unless_damage(error)
            file.seek(4)
            cause = Template.UNFINISHED if file.read(4) == b"ftyp" else Template.NOT_A_RECORDING
            raise RefusedRecording(path, cause.fill()) from error
        with container:
            for stream in container.streams:
                if stream.codec_context:
                    stream.codec_context.options = {"max_pixels": str(DECODER_PIXELS)}
                    stream.codec_context.thread_count = 1
            yield container


def is_kind(container: InputContainer, *names: str) -> bool:
    return container.format.name.partition(",")[0] in names


def clock_may_restart(container: InputContainer) -> bool:
    return is_kind(container, "mpegts", "mpeg")


def stores_screen_order(container: InputContainer) -> bool:
    """AVI has timestamps for decoding alone: only the decoder knows the order on screen."""
    return not is_kind(container, "avi")


def tick_seconds(stream: Stream) -> float:
    return float(stream.time_base or 0)


def packets(container: InputContainer, streams: Sequence[Stream]) -> Iterator[av.Packet]:
    """The streams' packets as far as the file can be read, each with a `pts` on one clock."""
    ticks = {stream.index: tick_seconds(stream) for stream in streams}
    following = dict.fromkeys(ticks, 0)
    read = _readable_packets(container)
    guessed = not stores_screen_order(container)
    for packet in _joined(read) if clock_may_restart(container) else read:
        index = packet.stream_index
        if index in ticks:
            if packet.pts is None or guessed:
                packet.pts = following[index] if packet.dts is None else packet.dts
            following[index] = packet.pts + (packet.duration or 0)
            yield packet


def decode(stream: Stream, packet: av.Packet | None) -> list[Any]:
    """The frames that a packet yields: none if it is damaged. `None` drains the decoder."""
    try:
        return stream.codec_context.decode(packet)  # type: ignore[attr-defined]
    except av.FFmpegError as error:
        _raise_unless_damage(error)
        return []


def decode_all(container: InputContainer, stream: Stream) -> Iterator[Any]:
    for packet in packets(container, [stream]):
        yield from decode(stream, packet)
    yield from decode(stream, None)


def _readable_packets(container: InputContainer) -> Iterator[av.Packet]:
    try:
        for packet in container.demux():
            if packet.size:
                yield packet
    except av.FFmpegError as error:
        _raise_unless_damage(error)


def _joined(read: Iterator[av.Packet]) -> Iterator[av.Packet]:
    """Lay takes end to end, with one shift for all streams so that they stay in sync."""
    shifts = [0.0]
    take: dict[int, int] = {}
    latest: dict[int, float] = {}
    end = 0.0
    for packet in read:
        if packet.dts is not None and packet.stream.type in ("video", "audio"):
            index, tick = packet.stream_index, tick_seconds(packet.stream)
            stamp = packet.dts * tick
            take.setdefault(index, len(shifts) - 1)
            step = stamp - latest.get(index, stamp)
            leap = stamp + shifts[take[index]] - end if index in latest else 0
            if step < -JOIN_BACKWARD_SECONDS or leap > JOIN_FORWARD_SECONDS:
                take[index] += 1
                if take[index] == len(shifts):
                    shifts.append(end - stamp)
            latest[index] = stamp
            shift = round(shifts[take[index]] / tick)
            packet.dts += shift
            if packet.pts is not None:
                packet.pts += shift
            end = max(end, (packet.dts + (packet.duration or 0)) * tick)
        yield packet


def _raise_unless_damage(error: av.FFmpegError) -> None:
    """Running out of memory is the machine's fault, and must not be blamed on the file."""
    if isinstance(error, MemoryError):
        raise error
