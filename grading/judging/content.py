"""What the points make of a verdict. Content comes first, and only what is sure decides.

It reads no features and runs no model, so that a teacher's tick takes effect at once.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace

from grading.assessment import Assessment, Caution, Check, Delivery, PointResult
from grading.criteria import Criteria, Point
from grading.doubt import DOUBTFUL
from grading.findings import Finding
from grading.messages import Part, joined, parts_of
from grading.sentences import Template
from grading.units import clock

# The `measure` of the checks on a required point, on their number, and on a misconception.
CONTENT_CHECKS = frozenset({"point", "points", "misconception"})
# The judge errs on about one sure point in ten, so a fail on fewer of them is a close call.
MIN_MISSES_BEYOND_DOUBT = 2
_FOR_TEACHERS = ("point", "off_topic", "delivery_")


def with_points(
    assessment: Assessment, criteria: Criteria, found: Iterable[PointResult]
) -> Assessment:
    """Any earlier points are replaced. A point that is not among `found` is unsure."""
    if not criteria.statements:
        return assessment
    delivery = assessment.delivery or Delivery(
        **{each.name: getattr(assessment, each.name) for each in fields(Delivery)}
    )
    by_text = {each.point: each for each in found}
    points, misconceptions = (
        tuple(_result(each, by_text.get(each.text), assessment, criteria, wanted) for each in part)
        for part, wanted in ((criteria.points, True), (criteria.misconceptions, False))
    )
    checks = tuple(_checks(points, misconceptions, criteria.min_points))
    others = (check for check in assessment.checks if check.measure not in CONTENT_CHECKS)
    assessment = replace(
        assessment,
        **vars(delivery),
        delivery=delivery,
        points=points,
        misconceptions=misconceptions,
        checks=(*checks, *others),
    )
    missed = [check for check in checks if check.met is False]
    if missed and assessment.usable:
        assessment = _failed(assessment, missed, criteria.min_points)
    elif assessment.verdict == "cannot_assess":
        return assessment
    else:
        assessment = replace(assessment, reasons=(*_summary(assessment), *assessment.reasons))
    if any(map(is_open, (*points, *misconceptions))):
        could_turn = assessment.verdict == "qualified" and any(check.unsure for check in checks)
        return _cautioned(assessment, "unsure_points", 1.0 if could_turn else DOUBTFUL)
    return assessment


def with_topic(assessment: Assessment, criteria: Criteria, off_topic: bool | None) -> Assessment:
    """For a task without points: it says what the verdict rests on, and flags but never fails."""
    if not needs_topic(criteria) or assessment.verdict == "cannot_assess":
        return assessment
    if not assessment.channel_effects.get("content"):
        alone = Template.DELIVERY_AND_TERMS_ALONE if criteria.key_terms else Template.DELIVERY_ALONE
        assessment = replace(assessment, reasons=(*assessment.reasons, alone.fill()))
    if not assessment.heard_well:
        return assessment
    if off_topic:
        flagged = replace(assessment, reasons=(Template.OFF_TOPIC.fill(), *assessment.reasons))
        assessment = _cautioned(flagged, "off_topic", 1.0)
    return replace(assessment, off_topic=off_topic)


def result_of(finding: Finding) -> PointResult:
    start, end = (None if at is None else round(at, 2) for at in (finding.start, finding.end))
    passage = start, end, finding.quote or None, finding.on_slide
    return PointResult(finding.point, finding.status, finding.probability, *passage)


def needs_topic(criteria: Criteria) -> bool:
    """Points, or a text to read, say more of the content than a title does."""
    return not (criteria.points or criteria.text.strip())


def is_open(result: PointResult) -> bool:
    """The teacher has yet to settle it. Whether a slide alone is enough is theirs to say."""
    only_shown = result.status == "covered" and result.on_slide and not result.ticked
    return result.status == "unsure" or only_shown


def is_made(result: PointResult) -> bool:
    return result.status == "covered" and not is_open(result)


def is_for_teachers(message: str) -> bool:
    """It tells of the points, which may be hidden, or of what the engine could not check."""
    parts = parts_of(message)
    return any(isinstance(part, Part) and part.code.startswith(_FOR_TEACHERS) for part in parts)


def _result(
    point: Point,
    found: PointResult | None,
    assessment: Assessment,
    criteria: Criteria,
    wanted: bool,
) -> PointResult:
    unknown = PointResult(point.text, "unsure")
    result = found or unknown
    if not result.ticked:
        against = result.status != "covered" if wanted else result.status == "covered"
        if ("picture" if result.on_slide else "sound") in criteria.waived:
            result = unknown
        elif against and not assessment.heard_well:
            result = replace(result, status="unsure")
    return replace(result, key=point.key, required=point.required)


def _checks(
    points: Sequence[PointResult], misconceptions: Sequence[PointResult], least: int
) -> Iterator[Check]:
    for result in points:
        if result.required:
            yield _point_check(result)
    if least > sum(result.required for result in points):
        made, undecided = sum(map(is_made, points)), sum(map(is_open, points))
        met = True if made >= least else False if made + undecided < least else None
        message = joined(_count(points), Template.POINTS_ASKED.fill(least=least))
        yield Check("points", made, least, None, met, message, unsure=met is None)
    for result in misconceptions:
        if is_open(result):
            yield _open_check("misconception", result)
        elif result.status == "covered":
            stated = _with_passage(Template.POINT_MISCONCEIVED, result)
            yield Check("misconception", 1, None, 0, False, stated)


def _point_check(result: PointResult) -> Check:
    if is_open(result):
        return _open_check("point", result)
    if result.status == "covered":
        return Check("point", 1, 1, None, True, Template.POINT_MADE.fill(point=result.point))
    if result.status == "missing":
        return Check("point", 0, 1, None, False, Template.POINT_MISSING.fill(point=result.point))
    return Check("point", 0, 1, None, False, _with_passage(Template.POINT_CONTRADICTED, result))


def _open_check(measure: str, result: PointResult) -> Check:
    message = Template.POINT_OPEN.fill(point=result.point)
    return Check(measure, None, None, None, None, message, unsure=True)


def _with_passage(template: Template, result: PointResult) -> str:
    message = template.fill(point=result.point)
    if result.start is None or not result.quote:
        return message
    passage = Template.POINT_PASSAGE.fill(time=clock(result.start), quote=result.quote)
    return joined(message, passage)


def _count(points: Sequence[PointResult]) -> str:
    return Template.POINTS_MADE.fill(made=sum(map(is_made, points)), all=len(points))


def _summary(assessment: Assessment) -> Iterator[str]:
    points = assessment.points
    if points and all(map(is_open, points)):
        yield Template.POINTS_ALL_OPEN.fill()
    elif points:
        yield _count(points)
    if count := sum(map(is_open, (*points, *assessment.misconceptions))):
        yield Template.POINTS_OPEN.fill(count=count)


def _failed(assessment: Assessment, missed: Sequence[Check], least: int) -> Assessment:
    doubt = 0.0 if _fails_beyond_doubt(assessment, least) else DOUBTFUL
    reasons = tuple(check.message for check in missed)
    if assessment.verdict == "unqualified":
        reasons, doubt = reasons + assessment.reasons, min(doubt, assessment.doubt)
    else:
        # What a model proposes beside a pass does not fit a fail.
        assessment = replace(assessment, levels={})
    return replace(
        assessment,
        verdict="unqualified",
        basis="criteria",
        probability=None,
        reasons=reasons,
        doubt=doubt,
        look_closely=("doubtful",) if doubt >= DOUBTFUL else (),
        influences=(),
        channel_effects={},
    )


def _fails_beyond_doubt(assessment: Assessment, least: int) -> bool:
    """By the teacher's own ticks, or by more than one of the judge's calls."""
    unmade = [each for each in assessment.points if each.status in ("missing", "contradicted")]
    misses = [each for each in unmade if each.required]
    misses += filter(is_made, assessment.misconceptions)
    to_spare = len(assessment.points) - least
    return (
        any(each.ticked for each in misses)
        or sum(each.ticked for each in unmade) > to_spare
        or max(len(misses), len(unmade) - to_spare) >= MIN_MISSES_BEYOND_DOUBT
    )


def _cautioned(assessment: Assessment, caution: Caution, doubt: float) -> Assessment:
    cautions = (*assessment.look_closely, caution)
    return replace(assessment, doubt=max(assessment.doubt, doubt), look_closely=cautions)
