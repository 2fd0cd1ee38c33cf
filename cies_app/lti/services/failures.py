"""A call to a platform that has failed, and when to try again."""

from datetime import datetime, timedelta

from django.utils import timezone

from cies_app.lti.models import Trouble

FIRST_WAIT_SECONDS = 30
LONGEST_WAIT_SECONDS = 3600


class ServiceFailed(Exception):
    def __init__(self, trouble: Trouble, status: int = 0, retry_after: int = 0) -> None:
        self.trouble, self.retry_after = trouble, retry_after
        # For the log: it names no person.
        self.cause = f"{trouble.value}, status {status}" if status else trouble.value
        super().__init__(self.cause)

    def next_try(self, earlier_failures: int) -> datetime:
        wait = max(FIRST_WAIT_SECONDS * 2 ** min(earlier_failures, 10), self.retry_after)
        return timezone.now() + timedelta(seconds=min(wait, LONGEST_WAIT_SECONDS))
