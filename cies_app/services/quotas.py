"""How much a unit and each of its students may store, and have analysed.

Spent storage refuses an upload before its first byte. Spent minutes only make an analysis wait.
"""

from collections import Counter
from datetime import date, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet, Sum
from django.dispatch import receiver
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.conf import setting
from cies_app.models import AnalysedTime, Assignment, Comment, Job, Submission, TeachingUnit, Upload
from cies_app.signals import assessed

GB = 1024**3
LIMITS_ANALYSES = ~Q(
    minutes_a_month=None,
    analyses_at_once=None,
    student_minutes_a_month=None,
    student_analyses_at_once=None,
)


def recordings_in(unit: TeachingUnit) -> QuerySet[Submission]:
    assignments = Assignment.objects.filter(course__unit=unit)
    return Submission.objects.filter(assignment__in=assignments).exclude(original="")


def spoken_comments_in(unit: TeachingUnit) -> QuerySet[Comment]:
    return Comment.objects.filter(submission__assignment__course__unit=unit, recording_size__gt=0)


def promised_bytes(unit: TeachingUnit, **whose: Any) -> int:
    """The room that open uploads hold."""
    promised = Upload.objects.filter(
        Q(expires_at__gt=timezone.now()) | Q(arrived_at__isnull=False),
        assignment__course__unit=unit,
        submission=None,
        refusal="",
        **whose,
    )
    return promised.aggregate(sum=Sum("length", default=0))["sum"]


def stored_bytes(unit: TeachingUnit, **whose: Any) -> int:
    # Uploads first: one that gets its receipt in between is then counted twice, and never missed.
    total = promised_bytes(unit, **whose)
    total += recordings_in(unit).filter(**whose).aggregate(sum=Sum("size", default=0))["sum"]
    # What teachers say is the unit's to store, and takes none of a student's own room.
    if not whose:
        total += spoken_comments_in(unit).aggregate(sum=Sum("recording_size", default=0))["sum"]
    return total


def require_room(assignment: Assignment, student: User | None, size: int) -> None:
    """Call it in the transaction that takes the room, so that rivals wait for its outcome."""
    unit = TeachingUnit.objects.get(courses__assignments=assignment)
    if not (unit.storage_gb or unit.student_storage_gb):
        return
    unit = unit.locked()
    if student and unit.student_storage_gb:
        left = unit.student_storage_gb * GB - stored_bytes(unit, student=student)
        if size > left:
            raise ValidationError(
                _(
                    "This file needs %(size)s, and only %(left)s of the student's storage is "
                    "free. Delete practice runs or unfinished uploads, send a smaller file, or "
                    "tell the teacher."
                )
                % {"size": filesizeformat(size), "left": filesizeformat(max(left, 0))},
                code="quota",
            )
    if unit.storage_gb and size > unit.storage_gb * GB - stored_bytes(unit):
        raise ValidationError(
            _("The storage of %(unit)s is full. Keep your file, and tell your teacher.")
            % {"unit": unit.name},
            code="quota",
        )


def this_month() -> date:
    return timezone.localdate(timezone=timezone.get_default_timezone()).replace(day=1)


def analysed_this_month(unit: TeachingUnit) -> QuerySet[AnalysedTime]:
    return AnalysedTime.objects.filter(unit=unit, month=this_month())


def seconds_in(analysed: QuerySet[AnalysedTime]) -> float:
    return analysed.aggregate(sum=Sum("seconds", default=0))["sum"]


def cause_of_wait(submission: Submission) -> str:
    """Empty unless spent minutes hold its analysis back."""
    unit = submission.assignment.course.unit
    if _unit_is_full(unit, running=0):
        cause = _(
            "%(unit)s has used this month's minutes of analysis. The analysis waits until "
            "%(date)s, unless an administrator raises the quota."
        )
    elif _students_held(unit, Counter(), account=submission.student_id):
        cause = _(
            "The student's own minutes of analysis are used for this month. The analysis waits "
            "until %(date)s, unless an administrator raises the quota."
        )
    else:
        return ""
    next_month = (this_month() + timedelta(days=31)).replace(day=1)
    return cause % {"unit": unit.name, "date": date_format(next_month)}


@receiver(assessed)
def _charge(submission: Submission, **_: Any) -> None:
    assessment = submission.assessment
    job = assessment.job if assessment else None
    if assessment and job and job.kind == Job.Kind.ANALYSE and not submission.synthetic:
        AnalysedTime.objects.create(
            unit_id=submission.assignment.course.unit_id,
            account=submission.student,
            month=this_month(),
            seconds=assessment.findings.media.seconds,
        )


def may_start(unit: TeachingUnit, under_way: Counter[Any]) -> Q | None:
    """Which of the unit's analyses may start, or None for none. `under_way` is by student."""
    if _unit_is_full(unit, under_way.total()):
        return None
    held = _students_held(unit, under_way)
    return ~Q(submission__student__in=held) if held else Q()


def _unit_is_full(unit: TeachingUnit, running: int) -> bool:
    seconds = seconds_in(analysed_this_month(unit)) if unit.minutes_a_month else 0
    return _is_full(unit.minutes_a_month, seconds, unit.analyses_at_once, running)


def _students_held(unit: TeachingUnit, under_way: Counter[Any], **whose: Any) -> list[Any]:
    minutes, at_once = unit.student_minutes_a_month, unit.student_analyses_at_once
    spent = analysed_this_month(unit).filter(**whose).values_list("account")
    seconds = dict(spent.annotate(Sum("seconds"))) if minutes else {}
    return [
        student
        for student in {*seconds, *under_way} - {None}
        if _is_full(minutes, seconds.get(student, 0), at_once, under_way[student])
    ]


def _is_full(minutes: int | None, seconds: float, at_once: int | None, running: int) -> bool:
    # A length is known only once it is decoded, so until then each counts as the longest.
    seconds += running * setting("MAX_RECORDING_SECONDS")
    return bool((minutes and seconds >= minutes * 60) or (at_once and running >= at_once))
