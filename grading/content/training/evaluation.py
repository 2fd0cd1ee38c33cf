"""How well a judge agrees with people's labels, through `check_points` as a caller uses it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np
from sklearn.metrics import roc_auc_score

from grading.content.judge import Judge
from grading.content.points import MAX_TEXT_CHARACTERS, check_points
from grading.content.training.corpus import SEMEVAL_LABELS, LabelledPair
from grading.errors import BadInput
from grading.findings import MAX_POINT_CHARACTERS, Finding
from grading.tables.sheets import read_sheet

COLUMNS = ("point", "text", "label")
LABELS = {
    **{label: label for label in SEMEVAL_LABELS.values()},
    **SEMEVAL_LABELS,
    **dict.fromkeys(("1", "yes"), "covered"),
    **dict.fromkeys(("0", "no"), "missing"),
}


@dataclass(frozen=True)
class Agreement:
    """A share is `None` where there is nothing to take it of."""

    pairs: int
    auc: float | None
    # Of all pairs, those that are not `unsure`; and of those, the ones rightly covered or not.
    decided: float | None
    right: float | None
    # The statuses given to the pairs of each label.
    statuses: dict[str, dict[str, int]]


def read_pairs(path: str | PathLike[str]) -> list[LabelledPair]:
    sheet = read_sheet(path, COLUMNS)
    columns, pairs = [sheet.column(name) for name in COLUMNS], []
    for row in sheet.rows:
        point, text, label = cells = [row.cells[column] for column in columns]
        if not all(cells):
            raise BadInput(path, f"Row {row.number} has no {COLUMNS[cells.index('')]}.")
        if label.casefold() not in LABELS:
            cause = f"the label {label!r} is not covered, contradicted or missing."
            raise BadInput(path, f"Row {row.number}: {cause}")
        if len(point) > MAX_POINT_CHARACTERS or len(text) > MAX_TEXT_CHARACTERS:
            limits = f"{MAX_POINT_CHARACTERS:,} characters, and a text {MAX_TEXT_CHARACTERS:,}"
            raise BadInput(path, f"Row {row.number} is too long. A point may have {limits}.")
        pairs.append(LabelledPair(point, text, LABELS[label.casefold()]))
    if not pairs:
        raise BadInput(path, "There are no pairs under the header.")
    return pairs


def findings_for(
    pairs: Sequence[LabelledPair],
    judge: Judge | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> list[Finding]:
    findings: list[Finding] = []
    for pair in pairs:
        findings += check_points(pair.text, [pair.point], judge=judge)
        if on_progress:
            on_progress(len(findings) / len(pairs))
    return findings


def agreement(labels: Sequence[str], findings: Sequence[Finding]) -> Agreement:
    said, given = np.array(labels), np.array([finding.status for finding in findings])
    truth, decided = said == "covered", given != "unsure"
    chances = [finding.probability or 0.0 for finding in findings]
    statuses = {
        label: {
            status: int(np.sum((said == label) & (given == status)))
            for status in ("covered", "contradicted", "missing", "unsure")
        }
        for label in sorted(set(labels))
    }
    return Agreement(
        len(labels),
        round(float(roc_auc_score(truth, chances)), 3) if 0 < truth.sum() < len(truth) else None,
        _share(decided),
        _share(((given == "covered") == truth)[decided]),
        statuses,
    )


def _share(flags: np.ndarray) -> float | None:
    return round(float(flags.mean()), 3) if len(flags) else None
