"""The probe in a child process, so that no file can crash, stall or bloat the web process."""

import json
import logging
import subprocess
import sys
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from threading import BoundedSemaphore

from grading.errors import RefusedRecording
from grading.media.description import Limits, Probe

__all__ = ["Limits", "Probe", "screen"]

PATIENCE_SECONDS = 20.0
MEMORY_BYTES = 2 * 1024**3
AT_ONCE = 4

logger = logging.getLogger(__name__)
# A crowd of children would share the cores until all ran out of patience, and none was screened.
_places = BoundedSemaphore(AT_ONCE)


def screen(
    path: str | PathLike[str],
    limits: Limits = Limits(),  # noqa: B008
    *,
    patience_seconds: float = PATIENCE_SECONDS,
    memory_bytes: int = MEMORY_BYTES,
) -> Probe | None:
    """The probe's finding or its refusal; `None` if the child gave neither."""
    request = {"path": str(Path(path).absolute()), "limits": asdict(limits), "memory": memory_bytes}
    try:
        with _places:
            child = subprocess.run(
                [sys.executable, "-m", "grading.media.screening_child"],
                input=json.dumps(request).encode(),
                capture_output=True,
                # The child imports this very copy of the package, however the parent found it.
                cwd=Path(__file__).parents[2],
                timeout=patience_seconds,
                check=True,
            )
        answer = json.loads(child.stdout)
    except (subprocess.SubprocessError, OSError, ValueError) as error:
        logger.warning("%s was not screened: %s %r", path, error, getattr(error, "stderr", ""))
        return None
    if "refused" in answer:
        raise RefusedRecording(path, answer["refused"])
    return Probe(**answer)
