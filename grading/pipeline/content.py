"""A verdict for which the text models are run: on the points, or else on the topic."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from grading.assessment import Assessment
from grading.content.points import find_points
from grading.content.topic import match_topic
from grading.criteria import Criteria
from grading.features import Features
from grading.findings import Finding
from grading.judging import verdict
from grading.judging.content import needs_topic

if TYPE_CHECKING:
    from grading.network.model import Model


def judge(
    features: Features,
    criteria: Criteria | None = None,
    model: "Model | None" = None,
    *,
    file: str = "",
    findings: Sequence[Finding] | None = None,
) -> Assessment:
    """From stored features. It takes milliseconds, and a moment for each point unless `findings`
    brings them from an earlier `find_points`."""
    if findings is None:
        findings = find_points(features, [p.text for p in criteria.statements]) if criteria else ()
    off_topic = is_off_topic(features, criteria) if criteria else None
    return verdict.judge(
        features, criteria, model, file=file, findings=findings, off_topic=off_topic
    )


def is_off_topic(features: Features, criteria: Criteria) -> bool | None:
    if not (criteria.topic.strip() and needs_topic(criteria)):
        return None
    title, _, instructions = criteria.topic.partition("\n")
    status = match_topic(features, title, instructions).status
    return None if status == "unsure" else status == "off_topic"
