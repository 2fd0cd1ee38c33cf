"""Trains a model on the recordings that a sheet of grades names."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from grading.analysis import analyse
from grading.errors import BadInput, RefusedRecording
from grading.folders import check_writable
from grading.labels import read_labels
from grading.media.probe import probe
from grading.network.examples import Example, check_enough
from grading.network.model import Model
from grading.network.training import fit
from grading.verdict import barring_problems

ANALYSIS_SHARE = 0.95


def train(
    labels: str | PathLike[str],
    out: str | PathLike[str],
    *,
    language: str = "en",
    profile: str = "default",
    seed: int = 0,
    on_progress: Callable[[float], None] = lambda share: None,
    on_left_out: Callable[[Path, str], None] = lambda file, cause: None,
) -> Model:
    """Write the model into the folder `out`. Its card has the cross-validated figures.

    All that can be checked is checked before the first analysis, as those take a while.
    """
    graded = read_labels(labels)
    _check_enough(labels, [(label.student, label.qualified) for label in graded])
    seconds = [probe(label.file).seconds for label in graded]
    check_writable(out)

    examples = []
    for index, label in enumerate(graded):

        def report(share: float, index: int = index) -> None:
            done = sum(seconds[:index]) + share * seconds[index]
            on_progress(ANALYSIS_SHARE * done / max(sum(seconds), 1))

        try:
            features = analyse(label.file, language=language, profile=profile, on_progress=report)
        except RefusedRecording as refusal:
            on_left_out(label.file, refusal.cause)
            continue
        if problems := barring_problems(features):
            on_left_out(label.file, problems[0].message)
        else:
            examples.append(Example(features, label.student, label.qualified))

    _check_enough(labels, [(example.student, example.qualified) for example in examples])
    model = fit(examples, seed, lambda share: on_progress(1 - (1 - ANALYSIS_SHARE) * (1 - share)))
    model.save(out)
    on_progress(1)
    return model


def _check_enough(labels: str | PathLike[str], grades: list[tuple[str, bool]]) -> None:
    try:
        check_enough(grades)
    except ValueError as error:
        raise BadInput(labels, str(error)) from error
