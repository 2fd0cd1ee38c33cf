"""A hand-in's points as one marker may see them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cies_app.adapter import User
from cies_app.models import PointFinding, Submission, Tick
from cies_app.services.marking.marks import marks_on
from cies_app.services.marking.stale_check import require_marker
from cies_app.services.points.ticks import as_ticked, standing
from cies_app.services.ticking.ticks import other_passages
from grading.assessment import PointResult
from grading.findings import Passage


@dataclass(frozen=True)
class PointRow:
    # With the tick that stands. While the verdict is hidden, an unticked point is just unsure.
    result: PointResult
    misconception: bool
    # What CIES says. Empty while the verdict is hidden.
    proposed: str
    # Oldest first. Under double marking, the teacher's own alone until both marks are in.
    ticks: Sequence[Tick]
    own: Tick | None
    # Other places where it may have been said.
    passages: Sequence[Passage]
    # The language model behind `proposed`. Empty for the default model.
    judge: str


def point_rows(teacher: User, submission: Submission) -> list[PointRow]:
    """The points and then the misconceptions, as they were when the recording was last scored."""
    require_marker(teacher, submission)
    if submission.assessment is None:
        return []
    result, hidden = submission.assessment.findings, submission.verdict_hidden
    if not (listed := (*result.points, *result.misconceptions)):
        return []
    found = {row.key: row for row in PointFinding.objects.filter(submission=submission)}
    given = Tick.objects.filter(submission=submission)
    ticks = list(given.filter(teacher=teacher) if marks_on(submission).sealed else given)
    rows = []
    for index, point in enumerate(listed):
        row = None if hidden else found.get(point.key)
        shown = row.result if row else PointResult(point.point, "unsure")
        shown = replace(shown, key=point.key, required=point.required)
        on_it = [tick for tick in ticks if tick.key == point.key]
        for tick in standing(on_it):
            shown = as_ticked(shown, tick)
            if hidden and not tick.picked:
                # Having a passage would tell that CIES agrees.
                shown = replace(shown, start=None, end=None, quote=None, on_slide=False)
        others = [each for each in other_passages(row) if each.quote != shown.quote] if row else []
        own = next((tick for tick in on_it if tick.teacher_id == teacher.pk), None)
        misconception = index >= len(result.points)
        read = row.finding.passages if row else ()
        judge = next((each.judge for each in read if row and each.quote == row.quote), "")
        proposed = row.status if row else ""
        rows.append(PointRow(shown, misconception, proposed, on_it, own, others, judge))
    return rows
