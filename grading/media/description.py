"""What a probe is given and what it finds, in plain types that the web process can import."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """The largest recording that is taken. `pixels` is width times height, so either way up."""

    bytes: int = 4 * 1024**3
    seconds: float = 3600
    pixels: int = 4096 * 2160


@dataclass(frozen=True)
class Probe:
    """A usable recording. Times are seconds on its clock, where 0 is its start."""

    seconds: float
    truncated: bool
    # The file's own timestamp at the start of the recording.
    origin: float
    audio_stream: int | None = None
    video_stream: int | None = None
    # Upright, with square pixels.
    width: int | None = None
    height: int | None = None
    picture_start: float = 0.0
    picture_end: float = 0.0
    pixel_aspect: float = 1.0
    interlaced: bool = False
    # To stand the stored picture upright: swap its axes, then reverse x, then reverse y.
    transposed: bool = False
    flipped_x: bool = False
    flipped_y: bool = False
    picture_bits_per_second: float = 0.0
    # Where it is highest, since encoders spend next to nothing on silence.
    sound_bits_per_second: float = 0.0

    @property
    def has_video(self) -> bool:
        return self.video_stream is not None

    @property
    def has_audio(self) -> bool:
        return self.audio_stream is not None
