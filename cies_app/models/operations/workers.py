"""The workers that are running."""

from collections.abc import Callable
from datetime import timedelta

from django.db import models

from cies_app.models.jobs import Job

REPORT_EVERY = timedelta(seconds=15)
SILENT_AFTER = 4 * REPORT_EVERY
FORGOTTEN_AFTER = timedelta(days=1)


class Worker(models.Model):
    """One process at one queue. It deletes its row when it stops in order."""

    name = models.CharField(max_length=255)
    queue = models.CharField(max_length=20, choices=Job.Queue)
    stage = models.CharField(max_length=50, choices=Job.Stage, blank=True)
    seen_at = models.DateTimeField()

    get_stage_display: Callable[[], str]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="cies_one_worker")]

    def __str__(self) -> str:
        return self.name
