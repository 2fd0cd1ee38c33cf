import socket
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from cies_app.workers.supervisor import supervise
from grading.errors import ModelsUnavailable


class Command(BaseCommand):
    help = "Analyse submissions and prepare them for playback, until stopped."
    requires_migrations_checks = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--name",
            default=socket.gethostname(),
            help="A worker takes over at once what an earlier one of its name left unfinished, "
            "so each needs its own (default: this machine's name).",
        )

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        self.stdout.write(f"The CIES worker {name} is running. Ctrl-C stops it.")
        try:
            supervise(name)
        except ModelsUnavailable as error:
            raise CommandError(error) from None
