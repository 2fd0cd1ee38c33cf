"""Whether this machine can take a hand-in. The broker is not needed for one."""

import logging

from cies_app.faults import describe
from cies_app.models import Job
from cies_app.storage import private_storage

logger = logging.getLogger(__name__)


def unreachable() -> list[str]:
    questions = {"database": Job.objects.exists, "storage": lambda: private_storage.exists("ready")}
    silent = []
    for name, ask in questions.items():
        try:
            ask()
        except Exception as fault:
            logger.warning("The %s does not answer: %s", name, describe(fault))
            silent.append(name)
    return silent
