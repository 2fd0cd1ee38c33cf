"""The slow part of the demo runs beside the site, so that its URL comes up at once."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from cies_app.workers.runtime.parent_pipe import NEW_PROCESS_GROUP


@contextmanager
def samples_in_background() -> Iterator[None]:
    """Hand in, grade and train in a process of its own: the web process never imports torch."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "cies_app.standalone.demo"],
        # It exits when this pipe closes, as it does however this process ends.
        stdin=subprocess.PIPE,
        start_new_session=True,
        creationflags=NEW_PROCESS_GROUP,
    ):
        yield
