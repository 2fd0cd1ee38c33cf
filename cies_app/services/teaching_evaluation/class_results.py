"""What experts and peers see of a class's released grades. It is fixed when the round opens."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from cies_app.models import Course, Evaluation, Grade, Submission
from cies_app.models.findings import finding
from cies_app.services.queue_entries.attempt_rules import HAS_THE_GRADE
from cies_app.services.teaching_evaluation.scale import FEWEST_STUDENTS
from grading.registry import REGISTRY

MEASURES = ("words_per_minute", "fluency")

Figure = dict[str, Any]


def snapshot(course: Course) -> list[dict[str, Any]]:
    """A row for each assignment with enough released grades, oldest first."""
    latest = Evaluation.objects.filter(course=course, round__sheet_sha256="").order_by(
        "round__created_at"
    )
    earlier = latest.values_list("class_results", flat=True).last() or []
    rows = {row["assignment"]: row for row in earlier}
    released = Submission.objects.filter(HAS_THE_GRADE, assignment__course=course)
    by_assignment = defaultdict(list)
    for key, title, *values in released.order_by("assignment__created_at").values_list(
        "assignment",
        "assignment__title",
        "synthetic",
        "decision__grade",
        *(finding(REGISTRY[name].kept_in, "assessment") for name in MEASURES),
    ):
        by_assignment[str(key), title].append(values)
    for (key, title), students in by_assignment.items():
        synthetic, grades, *measured = zip(*students, strict=True)
        fresh = {
            "grades": _split(grades),
            **dict(zip(MEASURES, map(_mean, MEASURES, measured), strict=True)),
        }
        before = rows.get(key, {})
        shown = {name: _safe(figure, before.get(name)) for name, figure in fresh.items()}
        if shown["grades"]:
            rows[key] = {"assignment": key, "title": title, "synthetic": any(synthetic), **shown}
    return list(rows.values())


def _safe(fresh: Figure, earlier: Figure | None) -> Figure | None:
    """The earlier round's figure stands until five more students are in it.

    Otherwise the difference between the two rounds would describe fewer than five.
    """
    known = earlier["students"] if earlier else 0
    return fresh if fresh["students"] >= known + FEWEST_STUDENTS else earlier


def _split(grades: tuple[str, ...]) -> Figure:
    """A count is given only if it, and the rest of the class, are both large enough."""
    counts = {grade: grades.count(grade) for grade in Grade.values}
    large = [grade for grade, count in counts.items() if count >= FEWEST_STUDENTS]
    return {
        "students": len(grades),
        "qualified": counts[Grade.QUALIFIED] if len(large) == len(counts) else None,
        "mostly": large[0] if len(large) == 1 else None,
    }


def _mean(measure: str, records: tuple[object, ...]) -> Figure:
    known = [value for each in records if (value := getattr(each, measure, None)) is not None]
    return {"students": len(known), "mean": round(fmean(known), 1) if known else None}
