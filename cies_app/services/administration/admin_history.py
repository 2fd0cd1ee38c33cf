"""The Django admin's own history, which names each row that was added, changed or deleted there."""

from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.db.models import CharField
from django.db.models.functions import Cast

from cies_app.models import Enrolment, UnitMember

ERASED_NAME = "?"


def forget_the_deleted() -> None:
    """By what is gone and not by whose it was, since a deleted row no longer says."""
    if not apps.is_installed("django.contrib.admin"):
        return
    naming_people: list[Any] = [Enrolment, UnitMember]
    # A host's accounts, and its history of them, are its own.
    if apps.is_installed("cies_app.standalone"):
        naming_people.append(get_user_model())
    for model in naming_people:
        entries = apps.get_model("admin.LogEntry").objects.filter(
            content_type__app_label=model._meta.app_label,
            content_type__model=model._meta.model_name,
        )
        present = model._base_manager.values_list(Cast("pk", CharField()))
        entries.exclude(object_id__in=present).update(object_repr=ERASED_NAME)
