"""A first draft of feedback, from the evidence alone, for the teacher to edit."""

from django.utils.translation import gettext as _

from grading.assessment import Assessment
from grading.judging.content import CONTENT_CHECKS
from grading.units import clock

MAX_POINTS = 3
PRAISED_MOMENTS = ("gesturing",)


def draft_feedback(evidence: Assessment, *, share_points: bool = False) -> str:
    """It names no grade, so it suits an override too. `evidence` is from `evidence_for`."""
    checks = [*evidence.checks, *evidence.advice]
    if not share_points:
        checks = [each for each in checks if each.measure not in CONTENT_CHECKS]
    longest: dict[str, str] = {}
    for moment in sorted(evidence.moments, key=lambda each: each.start - each.end):
        timed = {"time": clock(moment.start), "remark": moment.message}
        longest.setdefault(moment.kind, _("At %(time)s: %(remark)s") % timed)
    praise = [longest.pop(kind) for kind in PRAISED_MOMENTS if kind in longest]
    met, unmet = ([each.message for each in checks if each.met is met] for met in (True, False))
    sections = {
        _("What went well:"): [*praise, *met][:MAX_POINTS],
        # Each criterion that was missed, and then the worst moment of a few kinds.
        _("To work on:"): [*unmet, *list(longest.values())[: max(1, MAX_POINTS - len(unmet))]],
    }
    return "\n\n".join(
        "\n".join([heading, *(f"• {point}" for point in points)])
        for heading, points in sections.items()
        if points
    )
