from typing import Any

from django.core.management.base import BaseCommand

from cies_app.models import Assignment
from cies_app.services.queue_entries.rebuild import rebuild


class Command(BaseCommand):
    help = (
        "Work out every queue's rows and counts again from the hand-ins. The site may be running."
    )
    requires_migrations_checks = True

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Queues rebuilt: {rebuild(Assignment.objects.all())}.")
