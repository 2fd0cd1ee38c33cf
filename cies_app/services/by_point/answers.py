"""One answer for several hand-ins: a tick on a point, or a level in a row."""

from collections.abc import Collection, Mapping
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import PointFinding, RowLevel, Submission, Tick
from cies_app.scheme import RubricRow
from cies_app.services.by_point.questions import Question
from cies_app.services.marking import presence
from cies_app.services.marking.marks import marks_on
from cies_app.services.marking.stale_check import StalePage
from cies_app.services.queues.bulk import Outcome, with_each
from cies_app.services.ticking import ticks


def answer(
    teacher: User,
    question: Question,
    shown: Mapping[UUID, float | None],
    given: str,
    played: Collection[UUID] = (),
) -> Outcome:
    """`shown` has the start of each hand-in's passage. An empty answer takes the last one back."""
    row = question.row
    offered = [str(at) for at in range(len(row.levels))] if row else ticks.STATUSES
    if given and given not in offered:
        raise ValidationError(_("Choose one of the answers that the page offers."))

    def answer_one(current: Submission) -> None:
        _require_unmarked(teacher, current)
        presence.record_view(teacher, current, "video" if current.pk in played else "desk")
        if row:
            _give_level(teacher, current, row, given, current.pk in played)
        elif given:
            seconds = _moved_from(teacher, current, question.key, shown[current.pk])
            ticks.tick(teacher, current, question.key, given, seconds)
        else:
            ticks.untick(teacher, current, question.key)

    return with_each(teacher, question.assignment, shown, answer_one)


def _require_unmarked(teacher: User, current: Submission) -> None:
    if current.withdrawn:
        raise StalePage(_("It is withdrawn."))
    if current.decision_id is not None:
        raise StalePage(_("It has a decision already."))
    if marks_on(current).by(teacher):
        raise StalePage(_("You have saved your mark. Change it at the desk."))


def _give_level(
    teacher: User, current: Submission, row: RubricRow, given: str, played: bool
) -> None:
    own = {"submission": current, "teacher": teacher, "row": row.id}
    # A new row, since the latest of two teachers' levels stands.
    RowLevel.objects.filter(**own).delete()
    if given:
        RowLevel.objects.create(**own, level=row.level_ids[int(given)], played=played)


def _moved_from(teacher: User, current: Submission, key: str, start: float | None) -> float | None:
    """The passage that the teacher was shown, if other ticks have made CIES prefer another."""
    if Tick.objects.filter(submission=current, key=key, teacher=teacher, picked=True).exists():
        return None
    found = PointFinding.objects.filter(submission=current, key=key)
    now = found.values_list("start", flat=True).first()
    same = start is None or (now is not None and abs(now - start) < ticks.SAME_START_SECONDS)
    return None if same else start
