"""Rows that are written once, so that an old grade keeps its meaning."""

from typing import Any, NoReturn

from django.db import models


class AppendOnlyQuerySet(models.QuerySet[Any]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise TypeError(f"A {self.model.__name__} is never changed: add a new one.")


class AppendOnly(models.Model):
    created_at = models.DateTimeField(auto_now_add=True)

    objects = AppendOnlyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        # An insert alone: the database refuses a second row with the same key.
        super().save(**{**kwargs, "force_insert": True})
