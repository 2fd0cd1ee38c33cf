"""Deleting files for certain: each is noted with its row's deletion, and tried until it is gone."""

import logging
import posixpath
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from cies_app.fault_logging import describe
from cies_app.models import Comment, Leftover, Submission
from cies_app.signals import housekeeping
from cies_app.storage import private_storage

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=5)
MAX_IN_A_ROUND = 200


def delete_on_commit(names: Iterable[str]) -> None:
    later = timezone.now() + RETRY_AFTER
    noted = Leftover.objects.bulk_create(Leftover(name=name, not_before=later) for name in names)
    transaction.on_commit(partial(_clear, noted))


@receiver(post_delete, sender=Submission)
def _delete_files(instance: Submission, **_: Any) -> None:
    """Its folder too, where a killed worker may have left a file that no row names."""
    derived = (instance.playback, instance.poster, instance.slide_pictures, instance.features)
    files = (instance.original, *derived)
    names = [str(file) for file in files if file]
    folders = {posixpath.dirname(name) for name in names}
    delete_on_commit([*names, *(f"{each}/" for each in folders if each.endswith(str(instance.pk)))])


@receiver(post_delete, sender=Comment)
def _delete_voice(instance: Comment, **_: Any) -> None:
    if instance.recording:
        delete_on_commit([str(instance.recording)])


@receiver(housekeeping)
def try_again(**_: Any) -> None:
    due = Leftover.objects.filter(not_before__lte=timezone.now())
    _clear(list(due.order_by("not_before")[:MAX_IN_A_ROUND]))


def _clear(leftovers: list[Leftover]) -> None:
    for leftover in leftovers:
        row = Leftover.objects.filter(pk=leftover.pk)
        try:
            _delete(leftover.name)
        except Exception as fault:
            logger.warning("A file is not deleted yet, and is tried again: %s", describe(fault))
            row.update(not_before=timezone.now() + RETRY_AFTER)
            # In an outage, each further one would wait for a timeout.
            return
        row.delete()


def _delete(name: str) -> None:
    if not name.endswith("/"):
        private_storage.delete(name)
        return
    with suppress(FileNotFoundError, NotImplementedError):
        for inside in private_storage.listdir(name)[1]:
            private_storage.delete(name + inside)
        private_storage.delete(name)
