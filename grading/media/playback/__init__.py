"""A copy that every current browser plays and seeks, and a poster. Neither has the file's tags."""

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
from grading.media.playback.remuxing import copied_track, picture_form, sound_form
from grading.media.playback.transcoding import encoded_picture, encoded_sound

MUXER_OPTIONS = {"mp4": {"movflags": "+faststart"}, "webm": {"cues_to_front": "1"}}
# Late enough for a camera to have found its exposure.
POSTER_SECONDS = 2.0
POSTER_SIDE_PIXELS = 1280
POSTER_JPEG_QUALITY = 85


@dataclass(frozen=True)
class PlaybackCopy:
    path: Path
    content_type: str


@dataclass(frozen=True)
class _Plan:
    form: str
    encode_picture: bool
    encode_sound: bool


def write_playback_copy(path: FilePath, probe: Probe, folder: FilePath) -> PlaybackCopy:
    """Write `playback.mp4` or `playback.webm` into the folder. It appears only when whole."""
    plan = _plan(path, probe)
    target = Path(folder) / f"playback.{plan.form}"
    with _replacing(target, path) as partial, ExitStack() as stack:
        output = stack.enter_context(
            av.open(f"file:{partial}", "w", plan.form, container_options=MUXER_OPTIONS[plan.form])
        )

        def copied(index: int) -> Iterator[av.Packet]:
            return copied_track(stack.enter_context(open_recording(path)), index, probe, output)

        tracks = []
        if probe.video_stream is not None:
            encode = plan.encode_picture
            tracks.append(
                encoded_picture(path, probe, output) if encode else copied(probe.video_stream)
            )
        if probe.audio_stream is not None:
            encode = plan.encode_sound
            tracks.append(
                encoded_sound(path, probe, output) if encode else copied(probe.audio_stream)
            )
        _interleave(tracks, output)
    return PlaybackCopy(target, f"{'video' if probe.has_video else 'audio'}/{plan.form}")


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


def _plan(path: FilePath, probe: Probe) -> _Plan:
    picture, sound = picture_form(path, probe), sound_form(path, probe)
    if picture == "webm" and (sound == "webm" or not probe.has_audio):
        return _Plan("webm", encode_picture=False, encode_sound=False)
    return _Plan(
        "mp4",
        encode_picture=probe.has_video and picture != "mp4",
        encode_sound=probe.has_audio and sound != "mp4",
    )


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
