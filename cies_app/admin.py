"""For superusers, who see every unit. Graded work is read here and changed only by the services."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from cies_app import models
from cies_app.services.enrolment.courses import keeps_roster


class SuperuserAdmin(admin.ModelAdmin):
    """Django's permissions know nothing of units, so they grant nothing here."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return getattr(request.user, "is_superuser", False)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)


class RosterAdmin(SuperuserAdmin):
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return keeps_roster() and super().has_view_permission(request)


class ReadOnlyAdmin(SuperuserAdmin):
    """Deleting stays possible, since removing a student's account removes their work."""

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class RecordAdmin(ReadOnlyAdmin):
    """Part of a submission's or an assignment's record: it goes only when its owner does."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        match = request.resolver_match
        on_own_page = match and str(match.url_name).startswith(f"cies_app_{self.opts.model_name}_")
        return not on_own_page and super().has_delete_permission(request)


@admin.register(models.TeachingUnit)
class TeachingUnitAdmin(SuperuserAdmin):
    list_display = ["name", "slug"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """Files and adapters name the slug, and the unit's own page shows what a period deletes."""
        return ["slug", *models.TeachingUnit.PERIODS] if obj else []


@admin.register(models.UnitMember)
class UnitMemberAdmin(RosterAdmin):
    list_display = ["user", "unit", "role"]
    list_filter = ["unit", "role"]
    raw_id_fields = ["user"]


@admin.register(models.Enrolment)
class EnrolmentAdmin(RosterAdmin):
    list_display = ["user", "course", "role"]
    list_filter = ["role", "course__unit"]
    search_fields = ["course__name"]
    raw_id_fields = ["user"]


@admin.register(models.Course)
class CourseAdmin(SuperuserAdmin):
    list_display = ["name", "unit", "model"]
    list_select_related = ["unit", "model"]
    list_filter = ["unit"]
    search_fields = ["name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["unit", "key", "model"] if obj else ["model"]


@admin.register(models.CourseModel)
class CourseModelAdmin(ReadOnlyAdmin):
    list_display = ["version", "unit", "synthetic", "added_at"]
    fields = ["version", "unit", "synthetic", "added_at", "added_by", "figures"]


@admin.register(models.Assignment)
class AssignmentAdmin(ReadOnlyAdmin):
    list_display = ["title", "course", "created_at"]
    search_fields = ["title"]


@admin.register(models.Submission)
class SubmissionAdmin(ReadOnlyAdmin):
    list_display = ["id", "student", "assignment", "state", "verdict", "handed_in_at"]
    list_filter = ["state", "verdict"]
    search_fields = ["=sha256"]
    # No file fields: the admin would link to them, and they have no URL.
    exclude = ["original", "playback", "poster", "features"]


@admin.register(models.CriteriaVersion)
class CriteriaVersionAdmin(RecordAdmin):
    list_display = ["assignment", "number", "created_at"]


@admin.register(models.Assessment)
class AssessmentAdmin(RecordAdmin):
    list_display = ["submission", "verdict", "probability", "model_version", "created_at"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).defer("result")


@admin.register(models.Decision)
class DecisionAdmin(RecordAdmin):
    list_display = ["submission", "grade", "overrides", "how", "teacher_name", "created_at"]


@admin.register(models.Job)
class JobAdmin(RecordAdmin):
    list_display = ["submission", "kind", "state", "attempts", "error"]
    list_filter = ["state", "kind"]
