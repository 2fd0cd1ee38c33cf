"""Times CIES and the baseline in turn on the same files: ratio, each stage's share, peak memory.

Both leave out the loading of models. CIES runs whole, with a trained model in use. Stages overlap,
so their shares of the wall time add up to more than the whole.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from grading.speech.transcription.whisper import fetch_whisper

BASELINE = Path(__file__).resolve().parents[2] / "shared/bench/baseline.py"


@dataclass(frozen=True)
class Run:
    printed: dict
    megabytes: float


def run(*command: str | Path) -> Run:
    """A Python command that prints JSON, in a process of its own."""
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return Run(json.loads(printed), usage.ru_maxrss / 1024)


def row(file: Path, ours: Sequence[Run], theirs: Sequence[Run]) -> str:
    """Times, ratio and shares are medians over the runs. The memory is the highest."""
    timings = [each.printed["timings"] for each in ours]
    totals = [each["total"] for each in timings]
    baseline = [each.printed["total_s"] for each in theirs]
    ratios = [slow / fast for slow, fast in zip(baseline, totals, strict=False)]
    shares = {
        stage: median(each[stage] / each["total"] for each in timings)
        for stage in timings[0]
        if stage != "total"
    }
    cells = (
        file.name,
        f"{median(baseline):.1f} s" if theirs else "",
        f"{median(totals):.1f} s",
        f"{median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})" if theirs else "",
        f"{max(each.megabytes for each in ours):.0f} MB",
        ", ".join(f"{stage} {share:.0%}" for stage, share in shares.items()),
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", required=True, type=Path, help="from `cies train`")
    parser.add_argument("--points", type=Path, help="a file with one point a line")
    parser.add_argument("--pairs", type=int, default=3, help="of runs, for each file")
    parser.add_argument("--baseline", type=Path, default=BASELINE)
    parser.add_argument("--alone", action="store_true", help="leave the baseline out")
    arguments = parser.parse_args()
    if arguments.pairs < 1:
        parser.error("--pairs must be 1 or more")
    assess = ["-m", "cies_app.standalone", "assess", "--json", "--model", arguments.model]
    if arguments.points:
        assess += ["--points", arguments.points]
    print("| file | baseline | CIES | ratio | peak memory | stages |\n|---|---|---|---|---|---|")
    for file in arguments.files:
        ours, theirs = [], []
        for _ in range(arguments.pairs):
            ours.append(run(*assess, file))
            if not arguments.alone:
                theirs.append(run(arguments.baseline, file, fetch_whisper() / "model"))
        print(row(file, ours, theirs), flush=True)


if __name__ == "__main__":
    main()
