"""The child's side of `screening`: a request on standard input, an answer on standard output."""

import json
import sys
from dataclasses import asdict

from grading.errors import RefusedRecording
from grading.media.probe import Limits, probe


def main() -> None:
    request = json.load(sys.stdin)
    # Only Linux enforces a limit on address space.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (request["memory"], request["memory"]))
    try:
        answer = asdict(probe(request["path"], Limits(**request["limits"])))
    except RefusedRecording as refusal:
        answer = {"refused": refusal.cause}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
