"""Times CIES and the baseline in turn on the same files, and prints the ratio.

Both leave out the loading of models. CIES runs whole, with a trained model in use.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

from grading.speech.whisper import fetch_whisper

BASELINE = Path(__file__).resolve().parents[2] / "shared/bench/baseline.py"


def run(*command: str | Path) -> tuple[dict[str, Any], float]:
    """The JSON that a Python command prints, and its peak memory in MB."""
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return json.loads(printed), usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", required=True, type=Path, help="from `cies train`")
    parser.add_argument("--runs", type=int, default=3, help="pairs of runs for each file")
    parser.add_argument("--baseline", type=Path, default=BASELINE)
    arguments = parser.parse_args()
    assess = "-m", "cies_app.standalone", "assess", "--json", "--model", arguments.model
    for file in arguments.files:
        ratios = []
        for _ in range(arguments.runs):
            theirs, _ = run(arguments.baseline, file, fetch_whisper() / "model")
            ours, megabytes = run(*assess, file)
            total = ours["timings"].pop("total")
            ratios.append(theirs["total_s"] / total)
            # Stages overlap, so their shares add up to more than the whole.
            stages = ", ".join(f"{name} {s / total:.0%}" for name, s in ours["timings"].items())
            print(
                f"{file.name}: baseline {theirs['total_s']:.1f} s, CIES {total:.1f} s "
                f"and {megabytes:.0f} MB ({stages})",
                flush=True,
            )
        print(f"{file.name}: {statistics.median(ratios):.1f} times as fast", flush=True)


if __name__ == "__main__":
    main()
