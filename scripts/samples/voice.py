"""Speech from a Piper voice.

The voices are ONNX files, run here directly, and the `espeak-ng` program turns text into their
phonemes. Piper's own package would do both, but it is under the GPL.
"""

import json
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from scipy.signal import resample

Sound = NDArray[np.float32]

SAMPLE_RATE = 22_050
REPOSITORY = "rhasspy/piper-voices"
VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
PEAK = 0.7
AUDIBLE = 0.01
# Resampling makes up the rest, and moves the pitch by at most a semitone.
FIT_TOLERANCE = 0.06
FIT_ATTEMPTS = 6


class Voice:
    def __init__(self, name: str, seed: int) -> None:
        settings = Path(hf_hub_download(REPOSITORY, f"{VOICES[name]}.json"))
        self._settings = json.loads(settings.read_text(encoding="utf-8"))
        # The network draws its own noise, and takes the seed when its session is made.
        onnxruntime.set_seed(seed)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._network = onnxruntime.InferenceSession(
            hf_hub_download(REPOSITORY, VOICES[name]), options
        )

    def say_within(self, phrases: Sequence[str], seconds: float) -> list[Sound]:
        """The phrases, at the pace that makes them last that long together."""
        stretch = 1.0
        for _ in range(FIT_ATTEMPTS):
            sounds = [self._say(phrase, stretch) for phrase in phrases]
            factor = seconds * SAMPLE_RATE / sum(map(len, sounds))
            if abs(factor - 1) <= FIT_TOLERANCE:
                return [resample(sound, round(len(sound) * factor)) for sound in sounds]
            # Each phoneme is rounded up to whole frames, so length follows stretch only weakly.
            stretch *= factor**1.3
        raise ValueError(f"{phrases[0]!r} and the rest cannot be said in {seconds:.1f} seconds")

    def say(self, phrase: str) -> Sound:
        """At the voice's own pace."""
        return self._say(phrase, 1.0)

    def _say(self, phrase: str, stretch: float) -> Sound:
        ids = self._settings["phoneme_id_map"]
        padded = "_".join(f"^{self._phonemes(phrase)}$")
        tokens = np.array([[token for symbol in padded for token in ids[symbol]]])
        noise = self._settings["inference"]
        inputs = {
            "input": tokens,
            "input_lengths": np.array([tokens.shape[1]]),
            "scales": np.array([noise["noise_scale"], stretch, noise["noise_w"]], np.float32),
        }
        sound = self._network.run(None, inputs)[0].ravel()
        sound *= PEAK / np.abs(sound).max()
        audible = np.flatnonzero(np.abs(sound) > AUDIBLE)
        return sound[audible[0] : audible[-1]]

    def _phonemes(self, phrase: str) -> str:
        """espeak-ng gives a line for each clause, without the marks that shape its melody."""
        command = ["espeak-ng", "-q", "--ipa", "-v", self._settings["espeak"]["voice"], phrase]
        clauses = subprocess.check_output(command, encoding="utf-8").strip().splitlines()
        marks = re.findall(r"[,.?!]", phrase)
        return " ".join(clause.strip() + mark for clause, mark in zip(clauses, marks, strict=True))
