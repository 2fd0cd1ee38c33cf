"""How often a teacher's tick on a point was what CIES had said just before it."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Count

from cies_app.models import Assignment, Course, Submission, Tick

MAX_ASSIGNMENTS = 12


def point_figures(course: Course) -> list[dict[str, Any]]:
    """Of released work, for the newest assignments that have ticks. Points keep their order."""
    ticks = Tick.objects.filter(
        assignment__course=course, submission__state=Submission.State.RELEASED
    )
    tallies: dict[tuple[Any, str], Counter[str]] = defaultdict(Counter)
    grouped = ticks.order_by().values_list("assignment", "key", "proposed", "status")
    for assignment, key, proposed, status, count in grouped.annotate(Count("pk")):
        outcome = "unsure" if proposed == "unsure" else "agreed" if proposed == status else "wrong"
        tallies[assignment, key][outcome] += count
    ticked = Assignment.objects.filter(pk__in={assignment for assignment, _ in tallies})
    figures = []
    for each in ticked.order_by("-created_at")[:MAX_ASSIGNMENTS]:
        criteria = each.current_criteria().criteria
        points = [
            {
                "point": point.text,
                "misconception": point in criteria.misconceptions,
                "sure": tally["agreed"] + tally["wrong"],
                "agreed": tally["agreed"],
                "unsure": tally["unsure"],
            }
            for point in criteria.statements
            if (tally := tallies.get((each.pk, point.key)))
        ]
        if points:
            figures.append({"title": each.title, "points": points})
    return figures
