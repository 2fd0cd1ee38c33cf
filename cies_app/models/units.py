"""A teaching unit."""

from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import DEFAULT_UNIT


class TeachingUnit(models.Model):
    """A school or department. No course, model or file crosses its border."""

    slug = models.SlugField(unique=True, max_length=60)
    name = models.CharField(_("name"), max_length=200)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def with_slug(cls, slug: str = DEFAULT_UNIT) -> Self:
        name = slug.replace("-", " ").capitalize()
        return cls.objects.get_or_create(slug=slug, defaults={"name": name})[0]
