"""Learning from a teacher's ticks on one point. Loads no model.

A Gaussian process learns how far the judge's log-odds are off, for the point as a whole and for
passages like the ticked ones. With no ticks, or far from any, the judge's own word stands.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grading.content.decision import decide
from grading.content.likeness import Profiles
from grading.findings import Finding, Passage, Tick

# The newest count. Learning takes the cube of their number.
MAX_TICKS = 300
# Prior variances of the correction: a shift, a slope on the judge's log-odds, and likeness.
# With a freer slope, a few corrections would turn the judge's word round for the whole class.
SHIFT, SLOPE, WORDS, MEANING = 1.0, 0.15, 6.0, 4.0
# The likeness of meaning falls by a factor of e over this much of a cosine.
REACH = 0.3
NEWTON_STEPS = 25
CERTAINTY = 0.999


class Lesson:
    def __init__(self, ticks: Sequence[Tick]) -> None:
        passages = [tick.passage for tick in ticks]
        self._ticked, self._odds = Profiles(passages), _log_odds(passages)
        said = np.array([tick.status for tick in ticks])
        kernels = self._kernels(passages)
        self._weights = np.zeros((2, len(ticks)))
        for row, (status, among) in enumerate(
            [("covered", said != ""), ("contradicted", said != "covered")]
        ):
            kernel = kernels[row][np.ix_(among, among)]
            self._weights[row, among] = _fit(kernel, self._odds[row, among], said[among] == status)

    def applied_to(self, finding: Finding) -> Finding:
        """Its passages keep the judge's own probabilities, so a later lesson starts afresh."""
        read = [each for each in finding.passages if each.covered is not None]
        if not read or not len(self._ticked):
            return finding
        corrections = np.einsum("kpt,kt->kp", self._kernels(read), self._weights)
        covered, denied = _sigmoid(_log_odds(read) + corrections)
        taught = {
            replace(each, covered=round(float(yes), 4), contradicted=float((1 - yes) * no)): each
            for each, yes, no in zip(read, covered, denied, strict=True)
        }
        unread = [each for each in finding.passages if each.covered is None]
        decided = decide(finding.point, [*taught, *unread])
        return replace(decided, passages=tuple(taught.get(p, p) for p in decided.passages))

    def _kernels(self, passages: Sequence[Passage]) -> np.ndarray:
        profiles = Profiles(passages)
        meaning = np.nan_to_num(np.exp((profiles.by_meaning(self._ticked) - 1) / REACH))
        alike = SHIFT + WORDS * profiles.by_words(self._ticked) + MEANING * meaning
        return alike + SLOPE * np.einsum("kp,kt->kpt", _log_odds(passages), self._odds)


def learn(ticks: Sequence[Tick]) -> Lesson:
    """From the ticks on one point, oldest first."""
    return Lesson([*filter(_teaches, ticks)][-MAX_TICKS:])


def _teaches(tick: Tick) -> bool:
    """Not where the teacher may have gone by something other than the words.

    A slide may be refused only because it was not said, and a poor transcript is not what was said.
    """
    passage = tick.passage
    is_known = bool(passage.quote) or passage.covered is not None
    is_unsaid = passage.on_slide and tick.status == "missing"
    return is_known and not is_unsaid and not passage.unclear


def _log_odds(passages: Sequence[Passage]) -> np.ndarray:
    """Two rows: of covering the point, and of contradicting it if not. Unread, both are even."""
    covered = np.array([0.5 if each.covered is None else each.covered for each in passages])
    denied = np.array([0.25 if p.contradicted is None else p.contradicted for p in passages])
    covered = covered.clip(1 - CERTAINTY, CERTAINTY)
    chances = np.array([covered, denied / (1 - covered)]).clip(1 - CERTAINTY, CERTAINTY)
    return np.log(chances / (1 - chances))


def _fit(kernel: np.ndarray, prior: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each tick's weight at the posterior's mode."""
    weights = np.zeros(len(truth))
    for _ in range(NEWTON_STEPS):
        chances = _sigmoid(prior + kernel @ weights)
        # A full step overshoots where the judge was sure and wrong.
        curvature = np.maximum(chances * (1 - chances), 0.1)
        system = np.eye(len(truth)) + curvature[:, None] * kernel
        weights += np.linalg.solve(system, truth - chances - weights)
    return weights


def _sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
