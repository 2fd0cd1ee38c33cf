"""The network, the regression and the model that training chooses, on speakers rated by experts.

Each speaker of speechocean762 gives one clip of their first sentences. Their grade is the experts'
total for one other sentence, so that it is only loosely tied to what is heard. Each run takes
another sentence. The design was chosen on the last five, which no run takes.
"""

import csv
from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path

import av
import numpy as np
from rich.progress import track
from scipy.io import wavfile
from sklearn.metrics import roc_auc_score

import grading
from benchmarks.course_model.unseen_students import print_spread

SHARED = Path(__file__).resolve().parents[3] / "shared"
SPEAKERS = 72
CLIP_SECONDS = 11
RATE = 16_000


def sound_of(file: Path) -> np.ndarray:
    resampler = av.AudioResampler("s16", "mono", RATE)
    with av.open(str(file)) as container:
        frames = [part for each in container.decode(audio=0) for part in resampler.resample(each)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def rated_clips(speech: Path, cache: Path) -> list[tuple[grading.Features, list[float]]]:
    """Each speaker's features, which are kept for the next run, and their other totals."""
    sentences = defaultdict(list)
    with (speech / "labels.csv").open(encoding="utf-8") as sheet:
        for row in csv.DictReader(sheet):
            sentences[row["speaker"]].append((speech / row["file"], float(row["total"])))
    cache.mkdir(parents=True, exist_ok=True)
    clips = []
    chosen = np.random.default_rng(0).permutation(sorted(sentences))[:SPEAKERS]
    for speaker in track(chosen, "Analysing", transient=True):
        left, sound = sentences[speaker], np.zeros(0, np.int16)
        while len(sound) < CLIP_SECONDS * RATE:
            sound = np.concatenate([sound, sound_of(left.pop(0)[0])])
        if not (stored := cache / f"{speaker}.features").exists():
            wavfile.write(clip := stored.with_suffix(".wav"), RATE, sound)
            stored.write_bytes(grading.analyse(clip).to_bytes())
        features = grading.Features.from_bytes(stored.read_bytes())
        clips.append((features, [total for _, total in left]))
    return clips


def graded_by(
    clips: list[tuple[grading.Features, list[float]]], sentence: int
) -> list[grading.Example]:
    """Totals up to 6, 7, 8 and above are four levels, and the upper two pass."""
    examples = []
    for speaker, (features, totals) in enumerate(clips):
        level = int(np.clip(totals[sentence] - 6, 0, 3))
        examples.append(grading.Example(features, str(speaker), level >= 2, {"total": (level, 4)}))
    return examples


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder for the clips and their features")
    parser.add_argument("--runs", type=int, default=8, choices=range(1, 9))
    parser.add_argument("--shared", type=Path, default=SHARED)
    arguments = parser.parse_args()
    clips = rated_clips(arguments.shared / "data/speech", arguments.cache)
    fluency = [grading.judge(features).oral.fluency or 0 for features, _ in clips]
    runs = []
    for run in track(range(arguments.runs), "Training", transient=True):
        examples = graded_by(clips, run)
        card = grading.fit(examples, run, pass_from={"total": 2}).card
        runs.append(
            {
                "AUC, fluency alone": roc_auc_score([each.qualified for each in examples], fluency),
                **{f"AUC, {method}": auc for method, auc in card.auc_by_method.items()},
                "AUC, as chosen": card.auc,
                "balanced accuracy": card.balanced_accuracy,
                "calibration error": card.calibration_error or 0.0,
                "weighted kappa": card.scales["total"].weighted_kappa,
            }
        )
    print_spread(f"{card.videos} speakers, cross-validated", runs)


if __name__ == "__main__":
    main()
