"""A level's value holds for the whole class, so a new one reaches the grades already given."""

from django.db.models import Q, QuerySet

from cies_app.grade_value import GradeValue
from cies_app.models import Assignment, Submission
from cies_app.models.submissions import HANDED_IN
from cies_app.scheme import Scheme
from cies_app.services.queue_entries.attempt_rules import HAS_THE_GRADE, refresh
from cies_app.signals import grade_changed

_GIVEN = ("decision__criteria", "decision__level", "decision__grade")


def revalued_by(assignment: Assignment, scheme: Scheme) -> QuerySet[Submission]:
    """The work whose level will count for another number. Ask before the scheme is saved."""
    schemes, revalued = assignment.schemes(), Q(pk__in=[])
    graded = Submission.objects.filter(
        HANDED_IN, assignment=assignment, decision__level__isnull=False, decision__points=None
    )
    for given in graded.order_by().values_list(*_GIVEN).distinct():
        version, level, grade = given
        now = GradeValue(grade, level, scheme=schemes[version]).counted_on(schemes.values())
        if now.counted_on([scheme]).score != now.score:
            revalued |= Q(*zip(_GIVEN, given, strict=True))
    return graded.filter(revalued)


def announce(revalued: QuerySet[Submission]) -> None:
    """To the overview, an LMS and a host, since no new decision tells them."""
    refresh(set(revalued.values_list("assignment", "student")))
    for each in revalued.filter(HAS_THE_GRADE).prefetch_related("decision__criteria"):
        grade_changed.send(
            Submission,
            assignment_id=each.assignment_id,
            student_id=each.student_id,
            submission=each,
        )
