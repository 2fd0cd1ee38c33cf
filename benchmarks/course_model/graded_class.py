"""A composed class as examples. Each video's features are kept beside it, for the next run."""

from argparse import ArgumentParser
from pathlib import Path

from rich.progress import track

import grading
from grading.pipeline.training import SCALE_KEY
from grading.tables.labels import LabelScale, read_labels

FOLDER_HELP = "the folder with labels.csv and, in oral/, a scorer that left out its speakers"


def parser_for(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help=FOLDER_HELP)
    return parser


def read_class(folder: Path, scale: LabelScale | None = None) -> list[grading.Example]:
    examples = []
    for label in track(read_labels(folder / "labels.csv", scale), "Reading", transient=True):
        stored = label.file.with_name(f"{label.file.name}.features")
        if not stored.exists():
            stored.write_bytes(grading.analyse(label.file, oral_model=folder / "oral").to_bytes())
        features = grading.Features.from_bytes(stored.read_bytes())
        levels = {SCALE_KEY: (label.level, len(scale.levels))} if scale else {}
        examples.append(grading.Example(features, label.student, label.qualified, levels))
    return examples
