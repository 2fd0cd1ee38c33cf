"""The stored figures of a course's model: a worker renews them, and a page only reads them."""

from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from cies_app.adapter import User
from cies_app.models import (
    Assignment,
    Course,
    CourseModel,
    GroupMember,
    Job,
    ModelReport,
    TeachingUnit,
    TrainingRun,
)
from cies_app.services import access, units
from cies_app.services.course_model.arrivals import Arrivals, arrivals_for
from cies_app.services.course_model.figures import MAX_VERSIONS, figures_of
from cies_app.services.course_model.label_counts import Supply, supply_of
from cies_app.services.course_model.readers import require_reader

MAX_RUNS_SHOWN = 20


@dataclass(frozen=True)
class Overview:
    report: ModelReport
    supply: Supply
    arrivals: Arrivals
    # Both newest first.
    versions: list[CourseModel]
    runs: list[TrainingRun]
    training: bool
    # The other courses that have this model.
    sharers: list[Course]
    has_groups: bool
    # Those that can take last term's videos: none for someone who does not teach.
    assignments: list[Assignment]
    teaches: bool
    chooses_version: bool
    # The course is on its criteria because a model failed, and not by a teacher's choice.
    lost_its_model: bool


def renew(home: Course) -> None:
    """The figures of each course in the pool whose grades have changed."""
    stale = ModelReport.objects.filter(course__in=home.pool(), stale=True)
    for key in list(stale.values_list("pk", flat=True)):
        row = ModelReport.objects.filter(pk=key)
        # Cleared first, so that a grade released meanwhile marks it again.
        row.update(stale=False)
        try:
            report = row.select_related("course__model").get()
            figures = figures_of(report.course, report.figures)
        except Exception:
            row.update(stale=True)
            raise
        # Not if the groups were replaced meanwhile.
        row.filter(computed_at=report.computed_at).update(
            figures=figures, computed_at=timezone.now()
        )


def keep_supply(home: Course, supply: Supply) -> None:
    kept = {"supply": asdict(supply)}
    ModelReport.objects.update_or_create(kept, {**kept, "stale": False}, course=home)


def overview(user: User, course: Course) -> Overview:
    require_reader(user, course)
    home, teaches = course.model_home, access.teaches(user, course)
    reports = {
        each.course_id: each for each in ModelReport.objects.filter(course__in=[course, home])
    }
    stored: dict[str, Any] = reports[home.pk].supply if home.pk in reports else {}
    choosable = CourseModel.objects.filter(home=home, marks_only=False)
    versions = list(choosable.order_by("-added_at")[:MAX_VERSIONS])
    if course.model and course.model not in versions:
        versions.append(course.model)
    any_unusable = any(each.state == CourseModel.State.UNUSABLE for each in versions)
    runs = TrainingRun.objects.filter(course=home).defer("held_out").order_by("-pk")
    running = runs.filter(outcome=TrainingRun.Outcome.RUNNING, job__state=Job.State.RUNNING)
    training, shown = running.exists(), list(runs[:MAX_RUNS_SHOWN])
    for run in shown:
        if run.outcome == TrainingRun.Outcome.RUNNING and not training:
            # Its worker died, and so could not say so.
            run.outcome = TrainingRun.Outcome.FAILED
    return Overview(
        report=reports.get(course.pk, ModelReport(course=course, stale=False)),
        supply=Supply(**stored) if stored else supply_of(home, []),
        arrivals=arrivals_for(user, course),
        versions=versions,
        runs=shown,
        training=training,
        sharers=list(course.pool().exclude(pk=course.pk)),
        has_groups=GroupMember.objects.filter(course=course).exists(),
        assignments=list(Assignment.objects.filter(course=course)) if teaches else [],
        teaches=teaches,
        chooses_version=teaches and course == home,
        lost_its_model=any_unusable and not (course.model or course.model_held),
    )


def courses_with_reports(administrator: User, unit: TeachingUnit) -> QuerySet[Course]:
    units.require_administrator(administrator, unit)
    courses = Course.objects.filter(unit=unit).order_by("name", "pk")
    return courses.select_related("model", "model_report", "shares_with")
