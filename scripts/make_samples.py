"""Make the demo's synthetic sample videos and their manifest.

    python -m scripts.make_samples

Needs the `samples` extra and the `espeak-ng` program.
"""

import argparse
import csv
import shutil
from pathlib import Path

from rich.progress import track

import grading  # noqa: F401 (turns ONNX Runtime's telemetry off before the voices load it)
from scripts.samples.clip import write_clip
from scripts.samples.talks import TALKS, Talk

SHIPPED_SAMPLES = Path(__file__).resolve().parents[1] / "cies_app/standalone/demo/samples"


def manifest_row(number: int, talk: Talk) -> dict[str, str]:
    faults = [
        fault
        for fault, present in (("turned_away", talk.gaze == "away"), ("long_pauses", talk.halting))
        if present
    ]
    return {
        "file": f"{talk.title.lower().replace(' ', '-')}.mp4",
        "student": f"student{number:02}",
        "course": talk.course,
        "label": talk.label if talk.graded else "",
        "faults": " ".join(faults),
        "task": "points" if talk.on_points else "",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE", help="make only these, as in bees.mp4")
    parser.add_argument("--out", type=Path, default=SHIPPED_SAMPLES, metavar="DIR")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rows = [manifest_row(number, talk) for number, talk in enumerate(TALKS, start=1)]
    if unknown := set(arguments.files) - {row["file"] for row in rows}:
        parser.error(f"no such sample: {', '.join(sorted(unknown))}")
    if not shutil.which("espeak-ng"):
        parser.error("the program espeak-ng is not installed")

    arguments.out.mkdir(parents=True, exist_ok=True)
    for index in track(range(len(TALKS)), description="Making samples"):
        name = rows[index]["file"]
        if name in arguments.files or not arguments.files:
            write_clip(TALKS[index], arguments.out / name, arguments.seed + index)
    with (arguments.out / "manifest.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
