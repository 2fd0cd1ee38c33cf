"""CIES's own roster: the store of the default adapter. With a host's adapter it stays empty."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import Role
from cies_app.models.courses import Course
from cies_app.models.units import TeachingUnit

MAX_STUDENT_ID_LENGTH = 64


class UnitMember(models.Model):
    """Staff of a teaching unit, who may create courses in it."""

    class UnitRole(models.TextChoices):
        TEACHER = "teacher", _("Teacher")
        ADMINISTRATOR = "administrator", _("Administrator")

    unit = models.ForeignKey(TeachingUnit, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    role = models.CharField(max_length=20, choices=UnitRole, default=UnitRole.TEACHER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit", "user"], name="cies_one_unit_role")]

    def __str__(self) -> str:
        return f"{self.user} · {self.unit}"


class Enrolment(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    role = models.CharField(max_length=20, choices=Role, default=Role.STUDENT)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="cies_one_seat")]
        indexes = [models.Index(fields=["course", "role", "user"], name="cies_class_list")]

    def __str__(self) -> str:
        return f"{self.user} · {self.course}"


class StudentId(models.Model):
    """What the school's office calls a student. Like their grades, it outlasts their seat."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    value = models.CharField(max_length=MAX_STUDENT_ID_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "student"], name="cies_one_id")]

    def __str__(self) -> str:
        return f"Student ID {self.pk}"
