"""An MP4 that every browser plays and seeks, and a poster. Neither has the file's tags."""

import heapq
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import av
import cv2
from av.container import OutputContainer

from grading.media.container import FilePath, open_recording
from grading.media.description import Probe
from grading.media.frames import read_frames
from grading.media.playback.remuxing import can_copy_picture, can_copy_sound, copied_track
from grading.media.playback.transcoding import encoded_picture, encoded_sound

MUXER_OPTIONS = {"movflags": "+faststart"}
# Late enough for a camera to have found its exposure.
POSTER_SECONDS = 2.0
POSTER_SIDE_PIXELS = 1280
POSTER_JPEG_QUALITY = 85


@dataclass(frozen=True)
class PlaybackCopy:
    path: Path
    content_type: str


def write_playback_copy(path: FilePath, probe: Probe, folder: FilePath) -> PlaybackCopy:
    """Write `playback.mp4` into the folder. It appears only when whole."""
    target = Path(folder) / "playback.mp4"
    with _replacing(target, path) as partial, ExitStack() as stack:
        output = stack.enter_context(
            av.open(f"file:{partial}", "w", "mp4", container_options=MUXER_OPTIONS)
        )

        def copied(index: int) -> Iterator[av.Packet]:
            return copied_track(stack.enter_context(open_recording(path)), index, probe, output)

        tracks = []
        if probe.video_stream is not None:
            as_it_is = can_copy_picture(path, probe)
            tracks.append(
                copied(probe.video_stream) if as_it_is else encoded_picture(path, probe, output)
            )
        if probe.audio_stream is not None:
            as_it_is = can_copy_sound(path, probe)
            tracks.append(
                copied(probe.audio_stream) if as_it_is else encoded_sound(path, probe, output)
            )
        _interleave(tracks, output)
    return PlaybackCopy(target, "video/mp4" if probe.has_video else "audio/mp4")


def write_poster(path: FilePath, probe: Probe, out_jpg: FilePath) -> bool:
    """Write an upright JPEG from near the start. False, and no file, if there is no picture."""
    middle = (probe.picture_start + probe.picture_end) / 2
    start = min(probe.picture_start + POSTER_SECONDS, middle)
    with closing(read_frames(path, probe, per_second=1000, start=start)) as frames:
        frame = next(frames, None)
    if frame is None:
        return False
    bgr = cv2.cvtColor(frame.rgb(POSTER_SIDE_PIXELS), cv2.COLOR_RGB2BGR)
    _, jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, POSTER_JPEG_QUALITY])
    with _replacing(Path(out_jpg), path) as partial:
        partial.write_bytes(jpeg.tobytes())
    return True


def _interleave(tracks: list[Iterator[av.Packet]], output: OutputContainer) -> None:
    for packet in heapq.merge(*tracks, key=lambda p: (p.dts or 0) * float(p.time_base)):
        output.mux_one(packet)


@contextmanager
def _replacing(target: Path, original: FilePath) -> Iterator[Path]:
    if target.exists() and target.samefile(original):
        raise ValueError(f"{target} is the original, which is never overwritten")
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
