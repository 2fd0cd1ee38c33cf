"""The child's side of `screening`: for each line of standard input, a line of standard output."""

import json
import os
import sys
from dataclasses import asdict
from typing import Any

from grading.errors import RefusedRecording
from grading.media.probe import Limits, probe
from grading.stored.messages import store_message

# Behind the pages, and ahead of the workers' engines.
NICENESS = 5


def answer(request: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"found": asdict(probe(request["path"], Limits(**request["limits"])))}
    except RefusedRecording as refusal:
        return {"refused": store_message(refusal.cause)}
    except Exception as fault:
        return {"fault": repr(fault)}


def main(memory_bytes: int) -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    # Only Linux enforces a limit on address space.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
