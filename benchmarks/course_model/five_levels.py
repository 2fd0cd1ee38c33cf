"""Composes a class graded A to E, from the poses and the speech that make_class.py uses.

A student earns 0, 1 or 2 points for facing the camera, and as many for the fluency that experts
heard. The grade is the sum, and the nine pairs of points come in turn. Needs ffmpeg.
"""

import argparse
import csv
import random
import runpy
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import mean

SHARED = Path(__file__).resolve().parents[3] / "shared"
GRADES = "EDCBA"
POSES, SENTENCES = 8, 6
# By points: how many of the poses face the camera, and the sentences' mean fluency out of 10.
FACING = (1, 4, 7)
FLUENCY = ((0.0, 6.6), (7.2, 7.8), (8.4, 10.0))


def sentences_by_points(speech: Path) -> list[dict[str, list[Path]]]:
    """For each number of points, the speakers who have a run of sentences that earns it."""
    rated = defaultdict(list)
    with (speech / "labels.csv").open(encoding="utf-8") as sheet:
        for row in csv.DictReader(sheet):
            rated[row["speaker"]].append((float(row["fluency"]), speech / row["file"]))
    found: list[dict[str, list[Path]]] = [{} for _ in FLUENCY]
    for speaker, own in rated.items():
        own.sort()
        runs = [own[first : first + SENTENCES] for first in range(len(own) - SENTENCES + 1)]
        middling = min(
            runs, key=lambda run: abs(mean(score for score, _ in run) - mean(FLUENCY[1]))
        )
        for points, run in enumerate((runs[0], middling, runs[-1])):
            scores, files = zip(*run, strict=True)
            if FLUENCY[points][0] <= mean(scores) <= FLUENCY[points][1]:
                found[points][speaker] = list(files)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shared", type=Path, default=SHARED)
    arguments = parser.parse_args()
    composer = runpy.run_path(str(arguments.shared / "bench/make_class.py"))
    faces = composer["read_poses"](arguments.shared / "data/poses")
    voices = sentences_by_points(arguments.shared / "data/speech")
    draw = random.Random(arguments.seed)
    arguments.out.mkdir(parents=True, exist_ok=True)

    pairs = list(product(range(len(FACING)), range(len(FLUENCY)))) * arguments.students
    grades: dict[str, str] = {}
    # The scarcest kind of speaker is served first.
    for facing, fluency in sorted(pairs[: arguments.students], key=lambda p: len(voices[p[1]])):
        if not (free := sorted(voices[fluency].keys() - grades.keys())):
            parser.error("the speech set has too few speakers for that many students")
        student, face = draw.choice(free), draw.choice(faces)
        turns = draw.sample([pose < FACING[facing] for pose in range(POSES)], POSES)
        pictures = [draw.choice(face[turn]) for turn in turns]
        composer["render"](pictures, voices[fluency][student], arguments.out / f"{student}.mp4")
        grades[student] = GRADES[facing + fluency]
    with (arguments.out / "labels.csv").open("w", newline="", encoding="utf-8") as sheet:
        rows = [(f"{student}.mp4", student, grade) for student, grade in sorted(grades.items())]
        csv.writer(sheet).writerows([("file", "student", "label"), *rows])


if __name__ == "__main__":
    main()
