"""How many labels a model has to learn from, and how many more the next try waits for."""

from collections import defaultdict
from dataclasses import dataclass

from cies_app.models import Course, TrainingRun
from cies_app.services.course_model.labels import MAX_LABELS, PAST, Label
from grading.network.training.promotion import enough_levels, next_try_at, still_needed


@dataclass(frozen=True)
class Supply:
    qualified: int
    unqualified: int
    imported: int
    # Further students with each grade, without whom no verdict can be learnt.
    more_qualified: int
    more_unqualified: int
    # Further labels of either kind, since the same ones would only give the same model.
    more_of_any: int
    # Enough students have a mark or a level, and those are learnt however few have failed.
    has_marks: bool = False

    @property
    def can_teach(self) -> bool:
        return self.has_marks or not (self.more_qualified or self.more_unqualified)

    @property
    def is_due(self) -> bool:
        return self.can_teach and not self.more_of_any


def supply_of(home: Course, labels: list[Label]) -> Supply:
    needed = still_needed((label.student, label.qualified) for label in labels[-MAX_LABELS:])
    qualified = sum(label.qualified for label in labels)
    return Supply(
        qualified=qualified,
        unqualified=len(labels) - qualified,
        imported=sum(label.student.startswith(PAST) for label in labels),
        more_qualified=needed.qualified,
        more_unqualified=needed.unqualified,
        more_of_any=_until_the_next_try(home, labels),
        has_marks=_has_marks(labels[-MAX_LABELS:]),
    )


def _has_marks(labels: list[Label]) -> bool:
    by_key = defaultdict(list)
    for label in labels:
        for key, (level, _) in label.levels.items():
            by_key[key].append((label.student, level))
    return any(map(enough_levels, by_key.values()))


def _until_the_next_try(home: Course, labels: list[Label]) -> int:
    ended = (*TrainingRun.TESTED, TrainingRun.Outcome.MARKS_ONLY, TrainingRun.Outcome.TOO_FEW)
    runs = TrainingRun.objects.filter(course=home, outcome__in=ended, superseded=False)
    runs = runs.defer("held_out")
    if (last := runs.order_by("pk").last()) is None:
        return 0
    # The total stands still while old work is deleted, and a sharing course brings old labels.
    new = max(len(labels) - last.labels, sum(each.graded_at > last.started_at for each in labels))
    used = min(last.labels, MAX_LABELS)
    return max(next_try_at(used) - used - new, 0)
