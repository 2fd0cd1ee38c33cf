"""Whether this machine can take a hand-in. The broker is not needed for one."""

import logging
import shutil
from pathlib import Path
from tempfile import gettempdir

from django.conf import settings
from django.db import connection

from cies_app.conf import setting
from cies_app.fault_logging import describe
from cies_app.models import Job
from cies_app.models.uploads import upload_folder
from cies_app.storage import private_storage

logger = logging.getLogger(__name__)

# A disk is full when it has less free than both of these.
MIN_FREE_BYTES = 16 * 1024**2
MIN_FREE_SHARE = 0.1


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


def lacks_room() -> bool:
    """On any disk that this machine writes to."""
    places = [
        setting("PRIVATE_ROOT"),
        upload_folder(),
        settings.FILE_UPLOAD_TEMP_DIR or gettempdir(),
        connection.settings_dict["NAME"] if connection.vendor == "sqlite" else None,
    ]
    return any(_is_full(Path(place)) for place in places if place)


def _is_full(path: Path) -> bool:
    # A folder is made only when it is first needed.
    folder = next(each for each in (path, *path.parents) if each.is_dir())
    total, _, free = shutil.disk_usage(folder)
    return free < min(MIN_FREE_BYTES, MIN_FREE_SHARE * total)
