"""What a closed round's report says, beyond its stored figures."""

from typing import Any

from cies_app.adapter import User
from cies_app.models import Appraisal, Evaluation
from cies_app.services.teaching_evaluation import access


def comments_on(reader: User, report: Evaluation) -> list[dict[str, str]]:
    """Unsigned, and in an order that says nothing of their writers."""
    readable = access.reports_of(reader).filter(pk=report.pk)
    appraisals = Appraisal.objects.filter(evaluation__in=readable).exclude(comment="")
    ordered = appraisals.order_by("group", "comment").values_list("group", "comment")
    return [{"group": group, "comment": comment} for group, comment in ordered]


def groups_in(figures: Any) -> list[str]:
    return [each["group"] for each in figures["groups"]]


def comparable(earlier: dict[str, Any], report: Evaluation) -> bool:
    """Whether an earlier point of the trend has the report's index, kind of score and groups."""
    method: Any = report.round.method
    now = method["basis"], report.round.index.number, groups_in(report.figures)
    return (earlier["basis"], earlier["index"], earlier["groups"]) == now


def change_in(report: Evaluation) -> str | None:
    """Against the round before: "higher", "lower", "unclear" or "incomparable".

    None if there was none. A change is named only where the two intervals do not meet, and the
    marks moved the same way: each round has its own model, which alone can move the score.
    """
    now: Any = report.figures
    if not (now and now["earlier"]):
        return None
    before = now["earlier"][-1]
    if not comparable(before, report):
        return "incomparable"
    if before["low"] is None or now["low"] is None:
        return "unclear"
    moved = now["weighted_mean"] - before["weighted_mean"]
    if now["low"] > before["high"] and moved > 0:
        return "higher"
    return "lower" if now["high"] < before["low"] and moved < 0 else "unclear"
