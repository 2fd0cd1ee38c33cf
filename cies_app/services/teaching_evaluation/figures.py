"""The figures of a round's reports, each from the ratings of one evaluation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import hypot, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from cies_app.models import Group, IndexVersion
from cies_app.models.teaching import Rating
from cies_app.services.teaching_evaluation.scale import FEWEST_STUDENTS, LEVELS, grade_of
from grading.teaching.gaps import filled
from grading.teaching.intervals import COVERAGE

Floats = NDArray[np.float64]
# For rows of levels: each row's score, and how far off that may be either way.
Scorer = Callable[[Floats], tuple[Floats, Floats]]
Groups = Mapping[str, Sequence[Rating]]

# Raters who pick the same level can still differ by up to a step of 0.2, so agreement among a few
# never shrinks an interval to nothing.
MIN_SPREAD = 0.2 / sqrt(12)
MAX_GAINS = 3
MIN_GAIN = 0.001


def figures_of(
    evaluations: Sequence[Groups], index: IndexVersion, scorer: Scorer
) -> list[dict[str, Any]]:
    """All are scored together, since a call to the model costs as much as many rows."""
    rows = [np.array([levels for levels, _ in _ratings(groups)], float) for groups in evaluations]
    if not rows:
        return []
    distinct, places = np.unique(completed(np.concatenate(rows)), axis=0, return_inverse=True)
    scores, margins = scorer(distinct)
    rises = _rises(distinct, scores, scorer)
    own_places = np.split(places, np.cumsum([len(each) for each in rows[:-1]], dtype=int))
    return [
        _figures(groups, index, given, scores[own], margins[own], rises[own])
        for groups, given, own in zip(evaluations, rows, own_places, strict=True)
    ]


def completed(rows: Floats) -> Floats:
    """For a score, an unanswered question counts as the rater's most typical answer."""
    return filled(rows, np.tile([LEVELS[0], LEVELS[-1]], (rows.shape[1], 1)))


def _ratings(groups: Groups) -> list[Rating]:
    return [rating for group in groups.values() for rating in group]


def _rises(rows: Floats, scores: Floats, scorer: Scorer) -> Floats:
    """For each row and item, how the score moves if that item is a level higher."""
    rises = np.zeros(rows.shape)
    for item, levels in enumerate(rows.T):
        if (room := levels < LEVELS[-1]).any():
            trials = rows[room]
            trials[:, item] = np.take(LEVELS, np.searchsorted(LEVELS, levels[room]) + 1)
            rises[room, item] = scorer(trials)[0] - scores[room]
    return rises


def _figures(
    groups: Groups,
    index: IndexVersion,
    rows: Floats,
    scores: Floats,
    margins: Floats,
    rises: Floats,
) -> dict[str, Any]:
    """Each group counts equally, so that a hundred students do not drown two experts."""
    member = np.array([name for name, group in groups.items() for _ in group])
    weights = np.array([1 / len(groups) / len(groups[name]) for name in member])
    score = float(weights @ scores)
    overall = [level for _, level in _ratings(groups) if level is not None]
    plain = weights @ completed(rows) @ [item.share for item in index.items]
    # A question's own figures rest on the answers that it got, and never on a few students'.
    students = (member == Group.STUDENT)[:, None] & ~np.isnan(rows)
    rows = np.where(students & (students.sum(axis=0) < FEWEST_STUDENTS), np.nan, rows)
    answered = ~np.isnan(rows)
    means = {
        item.code: np.average(levels[given], weights=weights[given])
        for item, levels, given in zip(index.items, rows.T, answered.T, strict=True)
        if given.any()
    }
    gains = dict(
        zip((item.code for item in index.items), weights @ (rises * answered), strict=True)
    )

    def mean_of(items: Iterable[Any]) -> float | None:
        known = [means[item.code] for item in items if item.code in means]
        return _shown(np.mean(known)) if known else None

    return {
        "score": round(score, 2),
        "weighted_mean": _shown(plain),
        **_interval(scores, margins, weights),
        "grade": grade_of(score),
        "overall": _shown(weights @ overall) if len(overall) == len(rows) else None,
        "groups": [
            {"group": name, "ratings": len(group), "score": _shown(scores[member == name].mean())}
            for name, group in groups.items()
        ],
        "indicators": {part.code: mean_of(part.items) for part in index.indicators},
        "items": {item.code: mean_of([item]) for item in index.items},
        **_gains(gains, means),
        "agreement": _agreement(rows),
    }


def _shown(value: Any) -> float:
    return round(float(value), 2)


def _interval(scores: Floats, margins: Floats, weights: Floats) -> dict[str, float | None]:
    """Where other raters like these would put the score. One rating cannot tell."""
    if len(scores) == 1:
        return {"low": None, "high": None}
    spread = max(float(scores.std(ddof=1)), MIN_SPREAD)
    between_raters = stdtrit(len(scores) - 1, (1 + COVERAGE) / 2) * spread
    margin = hypot(between_raters * np.linalg.norm(weights), np.linalg.norm(weights * margins))
    score = weights @ scores
    return {
        "low": _shown(max(score - margin, LEVELS[0])),
        "high": _shown(min(score + margin, LEVELS[-1])),
    }


def _gains(rises: Mapping[str, float], means: Mapping[str, float]) -> dict[str, Any]:
    """The largest. A model's score can also fall, and that is never given as advice."""
    gains = {code: round(float(rises[code]), 3) for code in means}
    # Of two equal gains, the weaker item has more room.
    ranked = sorted(gains, key=lambda code: (-gains[code], means[code]))
    ranked = [code for code in ranked if gains[code] >= MIN_GAIN]
    best, rest = ranked[:MAX_GAINS], ranked[MAX_GAINS:]
    return {
        "gains": [{"code": code, "gain": gains[code]} for code in best],
        "equal_gains": sum(gains[code] == gains[best[-1]] for code in rest),
    }


def _agreement(rows: Floats) -> dict[str, float] | None:
    """How often two raters chose the same level for an item, or at most one apart.

    Alpha and kappa fall to zero when everybody finds everything good, which would mislead here.
    """
    counts = np.array([(rows == level).sum(axis=0) for level in LEVELS])
    answers = counts.sum(axis=0)
    if not (pairs := (answers * (answers - 1) // 2).sum()):
        return None
    same = (counts * (counts - 1) // 2).sum()
    adjacent = (counts[1:] * counts[:-1]).sum()
    return {"same": _shown(same / pairs), "within_one": _shown((same + adjacent) / pairs)}
