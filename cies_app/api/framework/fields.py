"""The parts that many shapes share."""

import math
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import ISO_8601
from rest_framework import serializers as rest

from cies_app.adapter import User, get_adapter
from cies_app.api.framework.formats import LARGEST_INTEGER

YEARS = range(2000, 2200)


class Strict(rest.Serializer):
    def to_internal_value(self, data: Any) -> Any:
        # A misspelt field or filter that was passed over would change what the caller did not mean.
        if isinstance(data, Mapping) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise rest.ValidationError({name: [_("There is no such field.")] for name in unknown})
        return super().to_internal_value(data)


class Time(rest.DateTimeField):
    def __init__(self, **options: Any) -> None:
        super().__init__(format=ISO_8601, **options)

    def to_internal_value(self, value: Any) -> datetime:
        try:
            time = datetime.fromisoformat(value)
            if time.tzinfo and time.year in YEARS:
                return self.enforce_timezone(time)
        except (TypeError, ValueError):
            pass
        raise rest.ValidationError(_("Give a time with its offset, such as 2030-05-17T17:00:00Z."))


class Number(rest.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class Whole(rest.IntegerField):
    def __init__(self, min_value: int = 0, max_value: int = LARGEST_INTEGER, **more: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **more)


class Name(rest.CharField):
    def to_representation(self, user: User) -> str:
        return get_adapter().name_of(user)


class PersonKey(rest.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=255, help_text="The `key` of a person.", **options)


class Sentences(rest.ListField):
    child = rest.CharField()


class Counts(rest.DictField):
    child = rest.IntegerField()


class Person(rest.Serializer):
    key = rest.CharField(source="pk")
    name = Name(source="*")


class Account(Person):
    login = rest.CharField(source="get_username")


class PageNumber(Strict):
    page = Whole(min_value=1, default=1)


class Paged(rest.Serializer):
    count = rest.IntegerField()
    next = rest.URLField(allow_null=True)
    previous = rest.URLField(allow_null=True)


class Rescored(rest.Serializer):
    rescored = rest.IntegerField(help_text="How many unreleased submissions are scored again.")
