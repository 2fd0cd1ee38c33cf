"""The memory of a real grading worker, its process and its engine child together, with a model.

python -m benchmarks.worker_memory MODEL.safetensors [--long VIDEO.mp4] [--submissions N]
"""

import argparse
import json
import sys
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.browser import Browser
from benchmarks.sites import SAMPLES, RunningSite, running_site, take

TARGET_MB = 2000
# Between the second quarter of the submissions and the last. The first fills caches.
MAX_GROWTH = 0.02
POLL_SECONDS = 0.5


class Watch:
    """Resident memory. Libraries that both processes map count twice."""

    def __init__(self, worker: psutil.Process) -> None:
        self.processes = [worker, *worker.children()]

    def now(self) -> float:
        """Raises if a process has ended, since a new one would hide a leak."""
        return sum(each.memory_info().rss for each in self.processes) / 1e6

    def peaks(self) -> list[float]:
        """The kernel's high-water marks, which miss no moment."""
        lines = (Path(f"/proc/{each.pid}/status").read_text() for each in self.processes)
        return [int(text.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6 for text in lines]

    def report(self, name: str) -> float:
        peaks = self.peaks()
        parts = " + ".join(f"{each:.0f}" for each in peaks)
        print(f"{name}: at most {parts} = {sum(peaks):.0f} MB (target: {TARGET_MB})", flush=True)
        return sum(peaks)


def assess(site: RunningSite, assignment: str, session: str, recording: bytes) -> None:
    browser = Browser(site.web.port, session, [])
    receipt = browser.hand_in(assignment, recording)
    while json.loads(browser.ask("status", f"{receipt}status/").body)["in_analysis"]:
        time.sleep(POLL_SECONDS)


def measure(site: RunningSite, options: argparse.Namespace) -> bool:
    count = options.submissions + bool(options.long)
    course = site.call("make", count, 1, 0, str(SAMPLES / "bees.mp4"), options.model)
    site.await_models()
    watch = Watch(site.worker("grading"))
    assignment, students = course["assignment"], course["students"]
    met = True
    if options.long:
        assess(site, assignment, students.pop(), options.long.read_bytes())
        met = watch.report(options.long.name) < TARGET_MB
        if (sound := site.worker("sound")).children():
            met &= Watch(sound).report("the sound worker, beside it") < TARGET_MB
    videos, after = [path.read_bytes() for path in options.short], []
    for number, session in enumerate(students):
        assess(site, assignment, session, take(videos[number % len(videos)], number))
        after.append(watch.now())
    if quarter := len(after) // 4:
        levels = [median(after[n * quarter : (n + 1) * quarter]) for n in range(4)]
        growth = levels[3] / levels[1] - 1
        shown = ", ".join(f"{level:.0f}" for level in levels)
        print(f"after each of {len(after)} submissions, by quarter: {shown} MB ({growth:+.1%})")
        met &= watch.report("in all") < TARGET_MB and growth <= MAX_GROWTH
    bases = site.call("outcome")["bases"]
    print(f"judged by the model: {bases.get('model', 0)} of {count}")
    return met and bases.get("model") == count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--long", type=Path, help="a video of 30 minutes, which goes first")
    parser.add_argument("--submissions", type=int, default=200)
    samples = sorted(SAMPLES.glob("*.mp4"))
    parser.add_argument(
        "--short", nargs="+", type=Path, default=samples, help="default: the demo's"
    )
    options = parser.parse_args()
    with running_site() as site:
        met = measure(site, options)
    sys.exit(not met)


if __name__ == "__main__":
    main()
