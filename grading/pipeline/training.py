"""Trains a model on the recordings that a sheet of grades names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from grading.content.embeddings import with_sentences
from grading.content.points import find_points
from grading.criteria import Criteria, Point, as_points
from grading.errors import BadInput, RefusedRecording
from grading.features import Features
from grading.features.reliability import barring_problems
from grading.media.probe import probe
from grading.network.model import Model
from grading.network.training import comparison
from grading.network.training.examples import Example, Graded, TooFewStudents, check_enough
from grading.network.training.fitting import train_on
from grading.pipeline.analysis import analyse
from grading.runtime.output_folders import check_writable
from grading.runtime.parallel import started_ahead
from grading.tables.labels import Label, LabelScale, read_labels

# The key of a sheet's scale, on the card and in an assessment's `levels`.
SCALE_KEY = "grade"
ANALYSED_AT, TRAINED_AT = 0.95, 0.97


def train(
    labels: str | PathLike[str],
    out: str | PathLike[str] | None,
    *,
    scale: LabelScale | None = None,
    points: Iterable[Point | str] = (),
    compare: bool = False,
    language: str = "en",
    profile: str = "default",
    oral_model: str | PathLike[str] | None = None,
    seed: int = 0,
    on_progress: Callable[[float], None] = lambda share: None,
    on_left_out: Callable[[Path, str], None] = lambda file, cause: None,
) -> Model:
    """Write the model into the folder `out`, if given. Its card has the cross-validated figures.

    `points` are those that the talks were to make. Give the same ones to assess with the model.
    All that can be checked is checked before the first analysis, as those take a while.
    """

    def between(start: float, end: float) -> Callable[[float], None]:
        return lambda share: on_progress(start + share * (end - start))

    task = Criteria(points=as_points(points))
    rows = read_labels(labels, scale, on_left_out)
    read = partial(analyse, language=language, profile=profile, oral_model=oral_model)
    try:
        check_enough([(row.student, row.qualified) for row in rows])
        if out is not None:
            check_writable(out)
        examples = _examples(rows, scale, read, between(0, ANALYSED_AT), on_left_out)
        graded = Graded.of(_with_content(each, task) for each in examples)
    except TooFewStudents as error:
        raise BadInput(labels, str(error)) from error

    pass_from = {SCALE_KEY: scale.pass_from} if scale else {}
    model = train_on(graded, seed, between(ANALYSED_AT, TRAINED_AT), pass_from).model
    names = scale.best_to_worst[::-1] if scale else ()
    card = replace(
        model.card,
        scales={key: replace(each, names=names) for key, each in model.card.scales.items()},
        comparison=comparison.compare(graded, seed, between(TRAINED_AT, 1)) if compare else (),
    )
    model = replace(model, card=card)
    if out is not None:
        model.save(out)
    on_progress(1)
    return model


def _with_content(example: Example, task: Criteria) -> Example:
    features = with_sentences(example.features)
    findings = find_points(features, [point.text for point in task.points])
    return replace(example, features=features, task=task, findings=findings)


def _examples(
    rows: Sequence[Label],
    scale: LabelScale | None,
    read: Callable[..., Features],
    on_progress: Callable[[float], None],
    on_left_out: Callable[[Path, str], None],
) -> Iterator[Example]:
    lengths = [probe(row.file).seconds for row in rows]
    total, done = max(sum(lengths), 1), 0.0
    with started_ahead(read, [row.file for row in rows]) as analyses:
        for row, length, analysis in zip(rows, lengths, analyses, strict=True):

            def report(share: float, done: float = done, length: float = length) -> None:
                on_progress((done + share * length) / total)

            done += length
            try:
                features = analysis(on_progress=report)
            except RefusedRecording as refusal:
                on_left_out(row.file, refusal.cause)
                continue
            if problems := barring_problems(features):
                on_left_out(row.file, problems[0].message)
            else:
                levels = {SCALE_KEY: (row.level, len(scale.levels))} if scale else {}
                yield Example(features, row.student, row.qualified, levels)
