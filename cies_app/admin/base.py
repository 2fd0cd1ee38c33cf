"""What all of CIES's pages in the Django admin have in common."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import User
from cies_app.forms.changes import ChangesOnly
from cies_app.views.common.idempotency import carried_out_once


class ChangesOnlyForm(ChangesOnly, forms.ModelForm):
    def clean(self) -> dict[str, Any]:
        """A model form leaves alone each field that it has no value for."""
        super().clean()
        if self.instance._state.adding:
            return self.cleaned_data
        return {name: each for name, each in self.cleaned_data.items() if name in self.changed_data}


class DiscreetDeletion(admin.ModelAdmin):
    """Django would list each hand-in, verdict and mark that goes with a row, or holds it back."""

    # Said in their place.
    goes_with_it: Any = _("All that belongs to it")
    held_back_by: Any = _("Other records of this site")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return getattr(request.user, "is_superuser", False)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *_listed, lacking, protected = super().get_deleted_objects(objs, request)
        chosen = [line for row in objs for line in (str(row), [self.goes_with_it])]
        counts = {self.opts.verbose_name_plural: len(objs)}
        try:
            self.check_deletion(objs)
        except ValidationError as refusal:
            return chosen, counts, lacking, refusal.messages
        return chosen, counts, lacking, [self.held_back_by] if protected else []

    def check_deletion(self, rows: Any) -> None:
        """Raises if they must stay."""

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for row in queryset:
            self.delete_model(request, row)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.before_deletion(request.user, obj)
        super().delete_model(request, obj)

    def before_deletion(self, superuser: User, row: Any) -> None:
        """Where the audit log is told."""


@method_decorator(carried_out_once, name="add_view")
class SuperuserAdmin(DiscreetDeletion):
    """Django's permissions know nothing of units, so they grant nothing here."""

    form = ChangesOnlyForm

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


class ReadOnlyAdmin(SuperuserAdmin):
    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
