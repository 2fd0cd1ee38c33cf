"""A trained model's balanced accuracy on another class, without the students it was trained on."""

import argparse
from pathlib import Path

from rich.progress import track
from sklearn.metrics import balanced_accuracy_score

import grading
from grading.labels import read_labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("trained_on", type=Path, help="the labels.csv that trained it")
    parser.add_argument("other", type=Path, help="the labels.csv of another class")
    arguments = parser.parse_args()
    model = grading.load_model(arguments.model)
    known = {label.student for label in read_labels(arguments.trained_on)}
    unseen = [label for label in read_labels(arguments.other) if label.student not in known]
    verdicts = [grading.assess(label.file, model=model).verdict for label in track(unseen)]
    grades = ["qualified" if label.qualified else "unqualified" for label in unseen]
    print(f"{len(unseen)} students: {balanced_accuracy_score(grades, verdicts):.3f}")


if __name__ == "__main__":
    main()
