"""What the supervisor starts beside several workers: `python -m ... LISTENING_DESCRIPTOR`."""

import os
import signal
import socket
import sys

from cies_app.workers.runtime.engine_child import ANALYSIS_NICENESS
from cies_app.workers.runtime.parent_pipe import exit_with_parent


def main() -> None:
    if sys.platform != "win32":
        os.nice(ANALYSIS_NICENESS)
    # A service manager tells every process at once, and the workers must hand back first.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    exit_with_parent()
    # Imported only now, since these libraries start threads, which keep the priority of the time.
    from grading.network.embedding.backbone import load_backbone
    from grading.runtime.backbone_server import serve

    serve(socket.socket(fileno=int(sys.argv[1])), load_backbone)


if __name__ == "__main__":
    main()
