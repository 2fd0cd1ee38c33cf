"""From stored features to a proposed verdict: by the course's model if it has one, or criteria."""

from typing import TYPE_CHECKING

from grading.assessment import Assessment, Check, OralScores, Problem, Verdict, Word
from grading.checks import check_criteria
from grading.criteria import Criteria
from grading.features import Features
from grading.measures import measure
from grading.moments import find_moments, timeline

if TYPE_CHECKING:
    from grading.network.model import Model, Prediction

# With one of these, nothing can be said of the work.
BARRING_PROBLEMS = frozenset({"no_audio", "silent", "too_short"})
# With one of these, the part that is missing might have made up for the rest.
PARTIAL_PROBLEMS = frozenset({"truncated"})
# A model that has not seen the presenter must be this sure before it proposes a fail.
MOST_PROBABILITY_UNSEEN = 0.2
UNSEEN_PROBLEMS = frozenset({"no_video", "no_presenter"})


def judge(
    features: Features,
    criteria: Criteria | None = None,
    model: "Model | None" = None,
    *,
    file: str = "",
) -> Assessment:
    """Takes milliseconds, so that new criteria or a new model can re-score a whole course."""
    criteria = criteria or Criteria()
    measures = measure(features)
    checks = check_criteria(features, measures, criteria)
    barring = barring_problems(features)
    prediction = model.predict(features) if model and not barring else None

    verdict: Verdict
    if barring:
        verdict, reasons = "cannot_assess", [problem.message for problem in barring]
    elif prediction:
        verdict, reasons = _by_model(features, prediction, checks)
    else:
        verdict, reasons = _by_criteria(checks)
    if verdict == "unqualified" and (partial := _among(features, PARTIAL_PROBLEMS)):
        verdict, reasons = "cannot_assess", [problem.message for problem in partial]

    return Assessment(
        file=file,
        verdict=verdict,
        basis="model" if model else "criteria",
        probability=round(prediction.probability, 4) if prediction else None,
        reasons=tuple(reasons),
        media=features.media,
        problems=features.problems,
        measures=measures,
        oral=OralScores(),
        transcript=tuple(Word(w.word, round(w.start, 2), round(w.end, 2)) for w in features.words),
        checks=checks,
        moments=find_moments(features, criteria),
        timeline=timeline(features, prediction.segments if prediction else ()),
        presenter_region=features.presenter_region,
        model_version=model.card.version if model else None,
        timings=dict(features.timings),
    )


def barring_problems(features: Features) -> list[Problem]:
    return _among(features, BARRING_PROBLEMS)


def _among(features: Features, codes: frozenset[str]) -> list[Problem]:
    return [problem for problem in features.problems if problem.code in codes]


def _by_criteria(checks: tuple[Check, ...]) -> tuple[Verdict, list[str]]:
    if not checks:
        return "cannot_assess", ["No criteria are set, so the teacher judges this alone."]
    if missed := [check.message for check in checks if check.met is False]:
        return "unqualified", missed
    if unmeasured := [check.message for check in checks if check.met is None]:
        return "cannot_assess", unmeasured
    return "qualified", [check.message for check in checks]


def _by_model(
    features: Features, prediction: "Prediction", checks: tuple[Check, ...]
) -> tuple[Verdict, list[str]]:
    missed = [check.message for check in checks if check.met is False]
    if prediction.probability >= 0.5:
        return "qualified", ["This is like the work that was graded qualified.", *missed]
    unseen = _among(features, UNSEEN_PROBLEMS)
    if unseen and prediction.probability > MOST_PROBABILITY_UNSEEN:
        return "cannot_assess", [problem.message for problem in unseen]
    opening = "This is like the work that was graded unqualified."
    return "unqualified", [opening, *prediction.shortfalls, *missed]
