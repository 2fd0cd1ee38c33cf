"""Keeps an LMS's roster and a directory's groups from bringing an erased student back."""

from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.crypto import salted_hmac

from cies_app.adapter import User
from cies_app.models import ErasedAccount, OutsideAccount, TeachingUnit
from cies_app.signals import student_erased


def key_of(source: str, subject: str) -> str:
    return salted_hmac("cies.erased", f"{source} {subject}", algorithm="sha256").hexdigest()


def marks_of(source: str, subject: str) -> QuerySet[ErasedAccount]:
    """One for each unit that erased them."""
    return ErasedAccount.objects.filter(key=key_of(source, subject))


@receiver(student_erased)
def _mark(unit: TeachingUnit, student: User, **_: Any) -> None:
    if account := OutsideAccount.objects.filter(user=student).first():
        ErasedAccount.objects.get_or_create(unit=unit, key=key_of(account.source, account.subject))
