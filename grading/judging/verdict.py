"""From stored features to a proposed verdict: by the course's model if it has one, or criteria."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grading import spans
from grading.assessment import (
    Assessment,
    Check,
    Measures,
    OralScores,
    Problem,
    ReadWord,
    Verdict,
    Word,
)
from grading.criteria import DEFAULT_BANDS, UNSEEN_PROBLEMS, USUAL_PACE, Band, Criteria
from grading.doubt import doubt_of_checks, doubt_of_model, look_closely
from grading.features import Features
from grading.features.problems import describe, language_problems, worded
from grading.features.reliability import (
    CODES,
    PARTIAL_PROBLEMS,
    barring_problems,
    channel_of,
    faults_of,
    faulty_share,
    is_reported,
    is_usable,
    problems_among,
    relevant_to,
    with_unclear_speech,
)
from grading.findings import Finding
from grading.judging.checks import check_advice, check_criteria
from grading.judging.content import result_of, with_points, with_topic
from grading.judging.measures import as_shown, has_speech_measures, measure, measure_oral, shares
from grading.judging.moments import find_moments, timeline
from grading.languages import wants_traditional
from grading.registry import MEASURE_OF_DISFLUENCY, TASK_MEASURES
from grading.sentences import Template
from grading.speech.chinese import in_script
from grading.speech.disfluencies import mark
from grading.speech.mishearing import is_unclear
from grading.speech.reading import compare

if TYPE_CHECKING:
    from grading.network.model import Model, Prediction

# The more of a channel is faulty, the surer a model must be of a fail. From this share on, none is.
MAX_FAULTY_SHARE = 0.1


def judge(
    features: Features,
    criteria: Criteria | None = None,
    model: "Model | None" = None,
    *,
    file: str = "",
    findings: Sequence[Finding] = (),
    off_topic: bool | None = None,
) -> Assessment:
    """Takes milliseconds, so that new criteria or a new model can re-score a whole course.

    It runs no text model: a point without one of the `findings` is unsure.
    """
    asked, criteria = _task(criteria), criteria or Criteria()
    assessment = _on_delivery(features, asked, criteria, model, findings)
    assessment = with_topic(replace(assessment, file=file), criteria, off_topic)
    return with_points(assessment, criteria, map(result_of, findings))


def _task(criteria: Criteria | None) -> Criteria | None:
    """Criteria that set nothing but content ask for no kind of recording."""
    if criteria is None or not (criteria.statements or criteria.topic):
        return criteria
    rest = replace(criteria, points=(), min_points=0, misconceptions=(), topic="")
    return None if rest == Criteria() else criteria


def _on_delivery(
    features: Features,
    asked: Criteria | None,
    criteria: Criteria,
    model: "Model | None",
    findings: Sequence[Finding],
) -> Assessment:
    model = model if model and model.can_read(features.made_by, task=criteria) else None
    features = replace(features, problems=tuple(map(worded, features.problems)))
    features = with_unclear_speech(relevant_to(_in_language(features, criteria.language), criteria))
    reading = _reading(features, "" if criteria.hides("text_read") else criteria.text)
    measures, oral = measure(features, reading), measure_oral(features)
    checks = check_criteria(features, measures, oral, criteria)
    barring = barring_problems(features)
    deciding = _of_the_task(checks) if model else tuple(filter(_counts, checks))
    by_model = bool(model) and not misses_the_task(checks)
    can_read = model and model.can_read(features.made_by, criteria.waived, criteria)
    can_predict = can_read and by_model and not barring
    prediction = model.predict(features, criteria, findings) if model and can_predict else None

    verdict: Verdict
    if barring:
        verdict, reasons = "cannot_assess", _messages(barring)
    elif model and prediction:
        verdict, reasons = _by_model(features, criteria, model, prediction, checks, findings)
        if verdict == "qualified" and any(map(_is_unsettled, deciding)):
            verdict, reasons = _by_criteria(features, deciding)
        elif verdict == "qualified":
            reasons += [check.message for check in deciding if check.unsure]
    elif criteria.points and not (by_model or checks or "sound" in criteria.waived):
        # The points alone will decide.
        verdict, reasons = "qualified", []
    elif by_model or (not checks and criteria.waived and (criteria.bands or criteria.key_terms)):
        verdict, reasons = "cannot_assess", [Template.NOTHING_LEFT.fill()]
    elif checks and not deciding:
        verdict, reasons = "cannot_assess", [check.message for check in checks]
    else:
        verdict, reasons = _by_criteria(features, deciding)
    if verdict == "unqualified" and (partial := problems_among(features, PARTIAL_PROBLEMS)):
        verdict, reasons = "cannot_assess", _messages(partial)

    advice = _advice(features, measures, oral, criteria)
    problems = _problems(features, asked, verdict, reasons, (*checks, *advice))
    usable = not barring and not problems_among(features, PARTIAL_PROBLEMS)
    assessment = Assessment(
        file="",
        verdict=verdict,
        basis="model" if by_model else "criteria",
        probability=prediction.probability if prediction else None,
        reasons=tuple(reasons),
        media=features.media,
        problems=problems,
        measures=as_shown(measures, criteria),
        oral=as_shown(oral, criteria),
        transcript=_transcript(features, criteria),
        checks=checks,
        moments=find_moments(features, criteria),
        timeline=timeline(features, criteria, prediction.segments if prediction else ()),
        presenter_region=features.presenter_region,
        model_version=model.card.version if model else None,
        timings=dict(features.timings),
        language=features.language if features.words else None,
        usable=usable,
        heard_well=usable and _is_heard_well(features, criteria),
        reading=reading,
        slides=features.slides,
        outline=features.outline,
        oral_trained=features.oral_trained,
        advice=advice,
        language_shares=shares(features),
    )
    if verdict == "cannot_assess":
        return assessment
    return _explained(assessment, prediction, deciding)


def misses_the_task(checks: Iterable[Check]) -> bool:
    """Then the work is unqualified, whatever a model makes of its delivery."""
    return any(check.met is False for check in _of_the_task(checks))


def _is_heard_well(features: Features, criteria: Criteria) -> bool:
    """A transcript rests on pronunciation, so it fails nobody for whom that is waived."""
    is_clear = bool(features.words) and not is_unclear(features.words)
    return is_clear and not criteria.waives("pronunciation")


def _of_the_task(checks: Iterable[Check]) -> tuple[Check, ...]:
    return tuple(check for check in checks if check.measure in TASK_MEASURES)


def _counts(check: Check) -> bool:
    """A default criterion that cannot be measured is left out."""
    return check.value is not None or check.measure not in DEFAULT_BANDS


def _is_unsettled(check: Check) -> bool:
    return check.met is None and not check.unsure


def _advice(
    features: Features, measures: Measures, oral: OralScores, criteria: Criteria
) -> tuple[Check, ...]:
    """A fast pace is remarked on also where the teacher has set it no limit."""
    limited = {n for n, band in (*criteria.bands.items(), *criteria.advice.items()) if band.high}
    highs = {name: criteria.advised_pace(name).high for name in USUAL_PACE if name not in limited}
    usual = replace(criteria, advice={n: Band(high=high) for n, high in highs.items() if high})
    too_fast = (each for each in check_advice(features, measures, oral, usual) if each.met is False)
    return (*check_advice(features, measures, oral, criteria), *too_fast)


def _problems(
    features: Features,
    asked: Criteria | None,
    verdict: Verdict,
    reasons: list[str],
    checks: Iterable[Check],
) -> tuple[Problem, ...]:
    """Those that are always told, and any other that the verdict or a doubt rests on."""
    causes = [problem for problem in features.problems if problem.message in reasons]
    if verdict == "cannot_assess" and not causes:
        seconds = features.media.seconds
        causes += describe({"unmeasured": spans.whole(seconds)}, seconds)
    for check in checks:
        if check.met is None and Template.IN_DOUBT in check.message:
            causes += faults_of(features, channel_of(check.measure))
    told = (problem for problem in features.problems if is_reported(problem.code, asked))
    return tuple(dict.fromkeys([*told, *causes]))


def _explained(
    assessment: Assessment, prediction: "Prediction | None", deciding: tuple[Check, ...]
) -> Assessment:
    if prediction is None:
        doubt = doubt_of_checks(deciding)
        return replace(assessment, doubt=doubt, look_closely=look_closely(doubt))
    unsure = [check for check in deciding if check.unsure]
    doubt = max(doubt_of_model(prediction.probability), doubt_of_checks(unsure))
    return replace(
        assessment,
        doubt=doubt,
        look_closely=look_closely(doubt, prediction.familiar),
        levels=prediction.levels,
        influences=prediction.influences,
        channel_effects=prediction.channel_effects,
    )


def _in_language(features: Features, asked: str | None) -> Features:
    """A teacher may set the language after the analysis."""
    if asked is None or not features.words:
        return features
    others = tuple(problem for problem in features.problems if problem.code != "wrong_language")
    wrong = language_problems(features.language, asked, features.media.seconds)
    words = in_script(features.words, is_traditional=wants_traditional(asked))
    return replace(features, problems=others + wrong, words=tuple(words))


def _reading(features: Features, text: str) -> tuple[ReadWord, ...]:
    # A text on the screen must not mend the reading of it.
    heard = [replace(w, word=w.heard_as) if w.heard_as else w for w in features.words]
    return compare(text, heard) if text and has_speech_measures(features) else ()


def _transcript(features: Features, criteria: Criteria) -> tuple[Word, ...]:
    marks = mark(features.words, features.speech, features.language, features.lost_in("sound"))
    hidden = {kind for kind, name in MEASURE_OF_DISFLUENCY.items() if criteria.hides(name)}
    return tuple(
        Word(word.word, round(word.start, 2), round(word.end, 2), None if kind in hidden else kind)
        for word, kind in zip(features.words, marks, strict=True)
    )


def _messages(problems: Iterable[Problem]) -> list[str]:
    return list(dict.fromkeys(problem.message for problem in problems))


def _by_criteria(features: Features, checks: tuple[Check, ...]) -> tuple[Verdict, list[str]]:
    if not checks:
        return "cannot_assess", [Template.NO_CRITERIA.fill()]
    if missed := [check.message for check in checks if check.met is False]:
        return "unqualified", missed
    if unmeasured := [check for check in checks if _is_unsettled(check)]:
        causes = [p for check in unmeasured for p in faults_of(features, channel_of(check.measure))]
        if any(channel_of(check.measure) == "picture" for check in unmeasured):
            causes += problems_among(features, UNSEEN_PROBLEMS)
        return "cannot_assess", [*_messages(causes), *(check.message for check in unmeasured)]
    return "qualified", [check.message for check in checks]


def _by_model(
    features: Features,
    criteria: Criteria,
    model: "Model",
    prediction: "Prediction",
    checks: tuple[Check, ...],
    findings: Sequence[Finding],
) -> tuple[Verdict, list[str]]:
    missed = [check.message for check in checks if check.met is False]
    unseen = problems_among(features, UNSEEN_PROBLEMS)
    if not is_usable(features, "picture"):
        unseen += faults_of(features, "picture")
    if unseen and model.depends_on_picture(features, criteria, findings):
        return "cannot_assess", _messages(unseen)
    if "sound" not in criteria.waived and not has_speech_measures(features):
        return "cannot_assess", [Template.UNHEARD.fill()]
    if prediction.probability >= 0.5:
        return "qualified", [Template.LIKE_QUALIFIED.fill(), *missed]
    faulty = max(faulty_share(features, channel) for channel in CODES)
    if prediction.probability >= 0.5 * (1 - faulty / MAX_FAULTY_SHARE):
        return "cannot_assess", _messages(p for each in CODES for p in faults_of(features, each))
    return "unqualified", [Template.LIKE_UNQUALIFIED.fill(), *prediction.shortfalls, *missed]
