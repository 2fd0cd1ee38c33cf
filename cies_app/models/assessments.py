"""What the engine said and what a teacher decided. Neither is ever changed."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from cies_app.grade_value import GradeValue
from cies_app.i18n.engine_messages import translated
from cies_app.models.append_only import AppendOnly
from cies_app.models.assignments import CriteriaVersion, points_field
from cies_app.models.jobs import Job
from cies_app.models.submissions import Submission, Verdict
from cies_app.scheme import RubricRow
from grading.stored.assessments import StoredAssessment, read_assessment


class Grade(models.TextChoices):
    QUALIFIED = "qualified", _("Qualified")
    UNQUALIFIED = "unqualified", _("Unqualified")


class Judgement(AppendOnly):
    """Names exactly what was judged, and by which standard."""

    file_sha256 = models.CharField(max_length=64)
    criteria = models.ForeignKey(CriteriaVersion, models.RESTRICT, related_name="+")
    criteria_id: int
    # Empty where the course had no trained model.
    model_version = models.CharField(max_length=100, blank=True)

    class Meta:
        abstract = True


class Assessment(Judgement):
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="assessments")
    # One to one, so that a job that runs twice cannot yield two. None where ticks alone made it.
    job = models.OneToOneField(
        Job, models.RESTRICT, null=True, blank=True, related_name="assessment"
    )
    job_id: int | None
    verdict = models.CharField(max_length=20, choices=Verdict)
    probability = models.FloatField(null=True, blank=True)
    # It fails on length, key terms or the text to read, none of which a model judges.
    misses_the_task = models.BooleanField(default=False)
    # Read it through `findings`. Large: keep it out of lists.
    result = models.JSONField()

    def __str__(self) -> str:
        # Without the verdict, since a host's admin lists what goes with an account.
        return f"Assessment {self.pk}"

    @property
    def findings(self) -> StoredAssessment:
        """The result, with its sentences in the reader's language."""
        by_language = vars(self).setdefault("_findings", {})
        if (language := get_language()) not in by_language:
            by_language[language] = read_assessment(self.result, translated)
        return by_language[language]


class Grading(Judgement):
    """A grade as one teacher gives it."""

    class How(models.TextChoices):
        BLIND = "blind", _("With the verdict hidden")
        WATCHED = "watched", _("After watching")
        UNWATCHED = "unwatched", _("Without watching")
        BULK = "bulk", _("In bulk")

    # The one that the teacher had before them; none if the analysis failed.
    assessment = models.ForeignKey(
        Assessment, models.RESTRICT, null=True, blank=True, related_name="%(class)ss"
    )
    assessment_id: int | None
    grade = models.CharField(max_length=20, choices=Grade)
    # As given, on `criteria.scheme`. Read them through `value`.
    level = models.PositiveSmallIntegerField(null=True, blank=True)
    rubric = models.JSONField(default=dict, blank=True)
    # The total, which the next four and the rubric came to. Null unless it is graded in points.
    points = points_field(null=True, blank=True)
    typed_points = points_field(null=True, blank=True)
    adjustment = points_field(default=0)
    # The key, text and points of each, as they were then.
    scored_comments = models.JSONField(default=list, blank=True)
    days_late = models.PositiveIntegerField(default=0)
    # The student reads both.
    reason = models.TextField(blank=True)
    comment = models.TextField(blank=True)
    how = models.CharField(max_length=20, choices=How)
    teacher = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    teacher_id: Any
    # A grade still names who gave it after their account is gone.
    teacher_name = models.CharField(max_length=400)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{type(self).__name__} {self.pk}"

    @property
    def as_given(self) -> GradeValue:
        columns = {name: getattr(self, name) for name in GradeValue.columns()}
        return GradeValue.from_row(columns, self.criteria.scheme)

    @property
    def value(self) -> GradeValue:
        """In the words that the scale and the rubric have now."""
        given = self.as_given
        return given.reworded(self.criteria.latest_scheme) if given.marks else given

    @property
    def counted(self) -> GradeValue:
        """With the number that it counts for now, in the gradebook and at an LMS."""
        given = self.as_given
        return given if self.level is None else given.counted_on(self.criteria.schemes_since)

    @property
    def level_name(self) -> str:
        return "" if self.level is None else self.value.level_name

    @property
    def label(self) -> str:
        """The points and the level of the scale, or else the grade."""
        plain = self.level is None and self.points is None
        return str(Grade(self.grade).label) if plain else self.value.label

    @property
    def rubric_rows(self) -> list[tuple[RubricRow, int]]:
        return self.value.rubric_rows


class Decision(Grading):
    class Settled(models.TextChoices):
        AGREED = "agreed", _("Both markers agreed")
        MODERATED = "moderated", _("Moderated")

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="decisions")
    overrides = models.BooleanField(default=False)
    # Empty without double marking.
    settled = models.CharField(max_length=20, choices=Settled, blank=True)
    # The teacher's marks are those of the decision before it, and what they add up to has changed.
    recalculated = models.BooleanField(default=False)
