"""Spoil good talks in graded ways, and count what the engine makes of them.

The talks are composed: a GRID clip, looped, over a lecture or a learner's read sentences. Every
fault is synthetic. Each file has one fault of the picture and one of the sound. Needs ffmpeg.
"""

import argparse
import csv
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import grading
from grading.features import Channel
from grading.features.reliability import faults_of
from grading.media.probe import probe
from grading.media.sound import SAMPLE_RATE, read_sound
from grading.network.model import Model

SECONDS = 20
# Thresholds were set on the other faces, and on the even speakers in sorted order.
FACES = ("swiz3n", "brbk7n", "sbia1a", "lbbc2a")
LECTURE_START_SECONDS = 100
ADULT_YEARS = 18
BABBLE_VOICES = 8
NOISE_SLOPES = {"white": 0.0, "pink": 0.5, "brown": 1.0}
CRITERIA = grading.Criteria(
    {
        **grading.Criteria().bands,
        "presenter_visible": grading.Band(low=0.8),
        "facing_camera": grading.Band(low=0.6),
    }
)


@dataclass(frozen=True)
class Fault:
    name: str
    picture_filter: str = "null"
    change_sound: Callable[[np.ndarray], np.ndarray] = np.copy
    options: tuple[str, ...] = ()


def voices(data: Path) -> list[list[Path]]:
    """The sentences of each adult learner that was held out, the most fluent learner first."""
    rows = defaultdict(list)
    with (data / "speech/labels.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            rows[row["speaker"]].append(row)
    held_out = [rows[speaker] for speaker in sorted(rows)[1::2]]
    adults = [said for said in held_out if int(said[0]["age"]) >= ADULT_YEARS]
    adults.sort(key=lambda said: -sum(int(row["fluency"]) for row in said))
    return [[data / "speech" / row["file"] for row in said] for said in adults]


def joined(files: list[Path], start: int = 0) -> np.ndarray:
    sound = np.concatenate([read_sound(file, probe(file)) for file in files])
    return sound[start * SAMPLE_RATE :][: SECONDS * SAMPLE_RATE]


def noises(crowd: list[list[Path]]) -> dict[str, np.ndarray]:
    times = np.arange(SECONDS * SAMPLE_RATE) / SAMPLE_RATE
    spectrum = np.fft.rfft(np.random.default_rng(1).normal(size=len(times)))
    hertz = np.fft.rfftfreq(len(times), 1 / SAMPLE_RATE).clip(40)
    found = {name: np.fft.irfft(spectrum / hertz**slope) for name, slope in NOISE_SLOPES.items()}
    found["hum"] = np.sum([np.sin(2 * np.pi * 60 * k * times + k) / k for k in range(1, 9)], 0)
    found["babble"] = np.sum([voice / voice.std() for voice in map(joined, crowd)], 0)
    return {name: noise / noise.std() for name, noise in found.items()}


def dimmed(share: float) -> Fault:
    planes = f"y=16+(val-16)*{share}:u=128+(val-128)*{share}:v=128+(val-128)*{share}"
    return Fault(f"light x{share}", f"lutyuv={planes},noise=alls=4:allf=t")


def blurred(pixels: float) -> Fault:
    return Fault(f"blur {pixels} px", f"gblur=sigma={pixels}:steps=3")


def bit_rate(stream: str, kilobits: int) -> Fault:
    return Fault(f"{stream} {kilobits} kbit/s", options=(f"-b:{stream[0]}", f"{kilobits}k"))


def noisy(name: str, noise: np.ndarray, decibels: int) -> Fault:
    def add(sound: np.ndarray) -> np.ndarray:
        return sound + noise * sound.std() * 10 ** (-decibels / 20)

    return Fault(f"{name} SNR {decibels} dB", change_sound=add)


def gain(decibels: int, start: float = 0) -> Fault:
    def scale(sound: np.ndarray) -> np.ndarray:
        after = np.arange(len(sound)) >= start * SAMPLE_RATE
        return (sound * 10 ** (after * decibels / 20)).clip(-1, 1)

    return Fault(f"level {decibels:+} dB from {start} s", change_sound=scale)


def dropouts(lost: float, every: float) -> Fault:
    def drop(sound: np.ndarray) -> np.ndarray:
        return sound * (np.arange(len(sound)) / SAMPLE_RATE % every < every - lost)

    return Fault(f"{lost} s lost in every {every}", change_sound=drop)


def grades(sounds: dict[str, np.ndarray]) -> dict[str, tuple[list[Fault], list[Fault]]]:
    """For each grade, the faults of the picture and those of the sound."""

    def with_noise(*ratios: int) -> list[Fault]:
        return [noisy(name, noise, ratio) for ratio in ratios for name, noise in sounds.items()]

    video, audio = partial(bit_rate, "video"), partial(bit_rate, "audio")
    return {
        "mild": (
            [dimmed(0.6), dimmed(0.4), blurred(1.5), video(150)],
            [*with_noise(15), gain(-20), gain(-20, 10), gain(6), audio(32), dropouts(0.1, 4)],
        ),
        "middling": (
            [dimmed(0.25), blurred(3), video(50)],
            [*with_noise(7), audio(16)],
        ),
        "severe": (
            [dimmed(0.15), dimmed(0.06), blurred(8), video(20)],
            [*with_noise(0, -8), gain(-40), gain(30), audio(8), dropouts(0.4, 1), dropouts(2.5, 5)],
        ),
    }


def compose(face: Path, sound: np.ndarray, seen: Fault, heard: Fault, out: Path) -> Path:
    command = ["ffmpeg", "-v", "error", "-y", "-stream_loop", "-1", "-i", str(face)]
    command += ["-f", "f32le", "-ar", str(SAMPLE_RATE), "-i", "-", "-map", "0:v", "-map", "1:a"]
    command += ["-vf", f"fps=15,scale=450:360,{seen.picture_filter}", "-t", str(SECONDS)]
    command += ["-preset", "veryfast", "-ar", "48000", *seen.options, *heard.options, str(out)]
    samples = heard.change_sound(sound)
    samples /= max(1, np.abs(samples).max())
    subprocess.run(command, input=samples.astype("<f4").tobytes(), check=True)
    return out


def good_talks(data: Path, learners: list[list[Path]]) -> Iterator[tuple[Path, np.ndarray]]:
    lecture = joined([data / "lecture/physics.webm"], LECTURE_START_SECONDS)
    for face, sound in zip(FACES, [lecture, *map(joined, learners)], strict=True):
        yield data / f"faces/{face}.mpg", sound


def sweep(data: Path, share: int, only: str | None, model: Model | None, out: Path) -> Counter[str]:
    """Each fault goes to one in every `share` talks."""
    learners = voices(data)
    faults = grades(noises(learners[-BABBLE_VOICES:]))
    cases = [
        (grade, pictures[index % len(pictures)], heard)
        for grade, (pictures, sounds) in faults.items()
        for index, heard in enumerate(sounds)
        if only in (None, grade)
    ]
    counts: Counter[str] = Counter()
    for number, (face, sound) in enumerate(good_talks(data, learners[: len(FACES) - 1])):
        clean = ("clean", Fault("clean"), Fault("clean"))
        dealt = [
            case for index, case in enumerate(cases) if (index + index // 4 - number) % share == 0
        ]
        for grade, seen, heard in [clean, *dealt]:
            features = grading.analyse(compose(face, sound, seen, heard, out), embed=bool(model))
            result = grading.judge(features, CRITERIA, model)
            codes = sorted({problem.code for problem in result.problems})
            pace = result.measures.words_per_minute
            print(face.stem, grade, seen.name, heard.name, result.verdict, pace, *codes, sep=" | ")
            if grade == "clean" and result.verdict != "qualified":
                print("This is no good talk, so it is left out.")
                break
            channels: tuple[Channel, ...] = ("picture", "sound")
            counts.update([f"{grade}: files", f"{grade}: {result.verdict}"])
            counts.update(f"{grade}: {c} flagged" for c in channels if faults_of(features, c))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with faces/, lecture/ and speech/")
    parser.add_argument("--share", type=int, default=1, help="give each talk 1 in N of the faults")
    parser.add_argument("--grade", choices=("mild", "middling", "severe"), help="only these faults")
    parser.add_argument("--model", type=grading.load_model, help="judge by it, not by criteria")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "talk.mp4")
        counts = sweep(arguments.data, arguments.share, arguments.grade, arguments.model, out)
    for name, count in sorted(counts.items()):
        print(f"{name:32}{count:4}")


if __name__ == "__main__":
    main()
