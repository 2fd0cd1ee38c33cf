"""A worker tells the operations page that it is alive."""

from django.utils import timezone

from cies_app.models import Worker
from cies_app.models.operations.workers import FORGOTTEN_AFTER, REPORT_EVERY, SILENT_AFTER


class Presence:
    def __init__(self, name: str, queue: str) -> None:
        self._told = Worker(name=name, queue=queue, seen_at=timezone.now() - REPORT_EVERY)

    def report(self, stage: str) -> None:
        now, told = timezone.now(), self._told
        if stage != told.stage or abs(now - told.seen_at) >= REPORT_EVERY:
            row = Worker.objects.filter(name=told.name, queue=told.queue)
            news = Worker(name=told.name, queue=told.queue, stage=stage, seen_at=now)
            # One statement, so that SQLite's write lock is never held while Python runs.
            if not row.update(stage=stage, seen_at=now):
                news.save()
            self._told = news

    def has_able_colleague(self) -> bool:
        heard = Worker.objects.filter(seen_at__gt=timezone.now() - SILENT_AFTER)
        return heard.filter(queue=self._told.queue, stage="").exists()

    def leave(self) -> None:
        Worker.objects.filter(name=self._told.name).delete()


def forget_silent() -> None:
    silent = Worker.objects.filter(seen_at__lt=timezone.now() - FORGOTTEN_AFTER)
    if silent.exists():
        silent.delete()
