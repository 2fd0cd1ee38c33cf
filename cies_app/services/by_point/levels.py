"""The levels that were given by row, as the desk and the totals take them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from uuid import UUID

from cies_app.adapter import Role, User
from cies_app.models import Assignment, RowLevel
from cies_app.scheme import Scheme
from cies_app.services import access
from cies_app.services.by_point.questions import in_sight


@dataclass
class Levels:
    # As `Choice.rubric`.
    rubric: dict[str, int] = field(default_factory=dict)
    # By the teacher who asks, since their decision will say that they watched.
    played: bool = False
    # The key of the latest, which changes whenever a level is given.
    version: int = 0


def levels_given(
    teacher: User, assignment: Assignment, scheme: Scheme, keys: Collection[UUID]
) -> defaultdict[UUID, Levels]:
    """By hand-in. In each row the latest stands, unless its level has left the rubric."""
    access.require(Role.TEACHER, teacher, assignment.course)
    rows = {row.id: row for row in scheme.rubric}
    found: defaultdict[UUID, Levels] = defaultdict(Levels)
    whose = in_sight(teacher, assignment)
    for each in RowLevel.objects.filter(submission__in=keys, row__in=rows, **whose):
        row, levels = rows[each.row], found[each.submission_id]
        if each.level in row.level_ids:
            levels.rubric[row.key] = row.level_ids.index(each.level)
            levels.played |= each.played and each.teacher_id == teacher.pk
            levels.version = each.pk
    return found
