"""A call to a platform that has failed, and when to try again."""

import json
from datetime import datetime, timedelta

from django.utils import timezone

from cies_app.lti import claims
from cies_app.lti.models import LONGEST_REPLY, Trouble

FIRST_WAIT_SECONDS = 30
LONGEST_WAIT_SECONDS = 3600
# Where Canvas, Moodle and OAuth put their explanations, the fullest first.
REPLY_KEYS = ("message", "reason", "errorMessage", "error_description", "error")


def reply_in(body: bytes) -> str:
    """The explanation in a refusal, if it has one."""
    try:
        found = json.loads(body)
    except ValueError:
        return ""
    found = found.get("errors", found) if isinstance(found, dict) else found
    found = found[0] if found and isinstance(found, list) else found
    if not isinstance(found, dict):
        return ""
    said = next(filter(None, (claims.text(found, key) for key in REPLY_KEYS)), "")
    # Moodle appends the score that it was sent.
    return " ".join(said.partition("{")[0].split())[:LONGEST_REPLY]


class ServiceFailed(Exception):
    def __init__(
        self, trouble: Trouble, status: int = 0, retry_after: int = 0, reply: str = ""
    ) -> None:
        self.trouble, self.status, self.retry_after = trouble, status, retry_after
        self.reply = reply
        # For the log: unlike the reply, it names no person.
        self.cause = f"{trouble.value}, status {status}" if status else trouble.value
        super().__init__(self.cause)

    def next_try(self, earlier_failures: int) -> datetime:
        wait = max(FIRST_WAIT_SECONDS * 2 ** min(earlier_failures, 10), self.retry_after)
        return timezone.now() + timedelta(seconds=min(wait, LONGEST_WAIT_SECONDS))
