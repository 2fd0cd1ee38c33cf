"""For superusers, who see every unit and may also teach. So no student's work is shown here."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import Role, User
from cies_app.admin.base import ChangesOnlyForm, ReadOnlyAdmin, SuperuserAdmin
from cies_app.admin.names import name_models
from cies_app.forms.units import FULL_LABELS
from cies_app.models import Assignment, Course, CourseModel, Enrolment, TeachingUnit, UnitMember
from cies_app.services import audit
from cies_app.services.administration import unit_settings
from cies_app.services.enrolment.courses import keeps_roster, require_other_teachers

name_models()

RECORDINGS = _("Recordings, which go only when they expire or their student is erased")


class TeachingUnitForm(ChangesOnlyForm):
    class Meta:
        labels = FULL_LABELS


@admin.register(TeachingUnit)
class TeachingUnitAdmin(SuperuserAdmin):
    form = TeachingUnitForm
    list_display = ["name", "slug"]
    fieldsets = [
        (None, {"fields": ["name", "slug"]}),
        (
            _("Quotas"),
            {
                "fields": [*TeachingUnit.UNIT_QUOTAS, *TeachingUnit.STUDENT_QUOTAS],
                "description": _("Empty is no limit."),
            },
        ),
        (
            _("Days to keep"),
            {
                "fields": TeachingUnit.PERIODS,
                "description": _("Empty is for ever. Change these later in the unit's Settings."),
            },
        ),
    ]
    held_back_by = _("The unit's courses and their models")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """Files and adapters name the slug, and the unit's own page shows what a period deletes."""
        return ["slug", *TeachingUnit.PERIODS] if obj else []

    def save_model(self, request: HttpRequest, obj: TeachingUnit, form: Any, change: bool) -> None:
        if change:
            unit_settings.save(request.user, obj, form.changed_data)
        else:
            obj.save()


class RosterAdmin(SuperuserAdmin):
    raw_id_fields = ["user"]
    goes_with_it = _("Their account and their work stay.")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return keeps_roster() and super().has_view_permission(request)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """A row that passed to someone else would take their name along in its history."""
        return [str(name) for name in self.fields or () if obj and name != "role"]


@admin.register(UnitMember)
class UnitMemberAdmin(RosterAdmin):
    list_display = fields = ("user", "unit", "role")
    list_filter = ["unit", "role"]

    def save_model(self, request: HttpRequest, obj: UnitMember, form: Any, change: bool) -> None:
        obj.save()
        audit.record(request.user, "changed_staff", obj.unit, obj.user)

    def before_deletion(self, superuser: User, row: UnitMember) -> None:
        audit.record(superuser, "changed_staff", row.unit, row.user)


class EnrolmentForm(ChangesOnlyForm):
    def clean_role(self) -> str:
        if (role := self.cleaned_data["role"]) != Role.TEACHER:
            require_other_teachers(Enrolment.objects.filter(pk=self.instance.pk))
        return role


@admin.register(Enrolment)
class EnrolmentAdmin(RosterAdmin):
    form = EnrolmentForm
    list_display = fields = ("user", "course", "role")
    list_filter = ["role", "course__unit"]
    search_fields = ["course__name"]

    def save_model(self, request: HttpRequest, obj: Enrolment, form: Any, change: bool) -> None:
        obj.save()
        action = "granted_role" if change else "added_people"
        audit.record(request.user, action, obj.course, obj.user)

    def check_deletion(self, rows: Any) -> None:
        require_other_teachers(Enrolment.objects.filter(pk__in=[row.pk for row in rows]))

    def before_deletion(self, superuser: User, row: Enrolment) -> None:
        audit.record(superuser, "removed_person", row.course, row.user)


@admin.register(Course)
class CourseAdmin(SuperuserAdmin):
    list_display = ["name", "unit", "model"]
    list_select_related = ["unit", "model"]
    list_filter = ["unit"]
    search_fields = ["name"]
    goes_with_it = _("Its assignments and enrolments")
    held_back_by = RECORDINGS

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["name", "unit", "key", "model"] if obj else ["name", "unit"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["unit", "key", "model"] if obj else []

    def before_deletion(self, superuser: User, row: Course) -> None:
        audit.record(superuser, "deleted_course", row.unit, name=row.name)


@admin.register(CourseModel)
class CourseModelAdmin(ReadOnlyAdmin):
    list_display = ("version", "unit", "synthetic", "added_at")
    fields = (*list_display, "added_by")
    held_back_by = _("The courses that use this model")

    def before_deletion(self, superuser: User, row: CourseModel) -> None:
        audit.record(superuser, "deleted_model", row.home or row.unit, name=row.version)


@admin.register(Assignment)
class AssignmentAdmin(ReadOnlyAdmin):
    list_display = fields = ("title", "course", "created_at")
    search_fields = ["title"]
    held_back_by = RECORDINGS

    def before_deletion(self, superuser: User, row: Assignment) -> None:
        audit.record(superuser, "deleted_assignment", row.course, name=row.title)
