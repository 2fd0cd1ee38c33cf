"""One talk as an MP4 file that browsers play as it is."""

import tempfile
from pathlib import Path

import numpy as np
from moviepy import AudioArrayClip, VideoClip

from scripts.samples.mandarin_voice import MandarinVoice
from scripts.samples.movement import FRAMES_A_SECOND, poses
from scripts.samples.presenter import Picture
from scripts.samples.scene import Scene
from scripts.samples.talks import Talk
from scripts.samples.voice import SAMPLE_RATE, Sound, Voice

LEAD_SECONDS = 0.5
ROOM_TONE = 0.0003
ENCODER_OPTIONS = [
    *("-crf", "27", "-tune", "animation", "-g", str(5 * FRAMES_A_SECOND)),
    *("-c:a", "aac", "-ac", "1", "-b:a", "40k", "-movflags", "+faststart"),
]


def write_clip(talk: Talk, path: Path, seed: int) -> None:
    rng = np.random.default_rng(seed)
    speech = _speech(talk, MandarinVoice() if talk.voice == "mandarin" else Voice(talk.voice, seed))
    movement = poses(speech, talk.gaze, rng)
    scene = Scene(talk)

    def frame_at(time: float) -> Picture:
        return scene.frame(movement[round(time * FRAMES_A_SECOND)], time / talk.seconds)

    heard = rng.normal(0, ROOM_TONE, len(speech)) + (0 if talk.muted else speech)
    # moviepy writes two channels, which the encoder options fold into one.
    sound = AudioArrayClip(np.column_stack([heard, heard]), SAMPLE_RATE)
    with tempfile.TemporaryDirectory() as scratch:
        VideoClip(frame_at, duration=talk.seconds).with_audio(sound).write_videofile(
            str(path),
            fps=FRAMES_A_SECOND,
            codec="libx264",
            audio_codec="aac",
            audio_fps=SAMPLE_RATE,
            audio_bitrate="128k",
            temp_audiofile_path=scratch,
            ffmpeg_params=ENCODER_OPTIONS,
            threads=1,
            logger=None,
        )


def _speech(talk: Talk, voice: Voice | MandarinVoice) -> Sound:
    unspoken = 2 * LEAD_SECONDS + talk.gap_seconds * (len(talk.phrases) - 1)
    track = np.zeros(talk.seconds * SAMPLE_RATE, np.float32)
    start = round(LEAD_SECONDS * SAMPLE_RATE)
    for phrase in voice.say_within(talk.phrases, talk.seconds - unspoken):
        track[start : start + len(phrase)] = phrase
        start += len(phrase) + round(talk.gap_seconds * SAMPLE_RATE)
    return track
