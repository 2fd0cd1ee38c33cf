"""A deadline over loopback: a class uploads while teachers mark and the workers are busy.

python -m benchmarks.rush [VIDEO.mp4 ...] [--cluster] [--model FILE]

The people are synthetic, and so is the work that the teachers mark. See docs/benchmarks.md.
"""

import argparse
import hashlib
import json
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles
from threading import Event, Thread
from typing import Any
from urllib.parse import urlencode

import psutil

from benchmarks.browser import Browser, Failed
from benchmarks.sites import SAMPLES, RunningSite, running_site, take

TARGET = 5
DESK = ("desk", "decision")
# How long a teacher looks at one hand-in: the pace of confirming verdicts by their key moments.
LOOK_SECONDS = (6, 18)
# As static/cies/desk/presence.js and progress.js wait.
FIRST_BEAT_SECONDS, FIRST_POLL_SECONDS = 3, 0.5
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


class Phase:
    """People who act side by side, each in a thread."""

    def __init__(self, site: RunningSite, course: dict[str, Any]) -> None:
        self.site, self.course = site, course
        self.log: list[tuple[str, float]] = []
        self.failures: list[str] = []
        self.over = Event()
        self._threads: list[Thread] = []

    def start(self, session: str, delay: float, act: Callable[[Browser], None]) -> None:
        def live() -> None:
            time.sleep(delay)
            try:
                act(Browser(self.site.web.port, session, self.log))
            except Failed as failure:
                self.failures.append(str(failure))

        self._threads.append(thread := Thread(target=live, daemon=True))
        thread.start()

    def end(self) -> None:
        self.over.set()
        for thread in self._threads:
            thread.join()

    def seconds(self, *kinds: str) -> list[float]:
        return [seconds for kind, seconds in self.log if kind in kinds]


def start_marking(phase: Phase) -> None:
    for number, session in enumerate(phase.course["teachers"]):
        chance = Random(number)
        delay = chance.uniform(0, sum(LOOK_SECONDS) / 2)
        phase.start(session, delay, partial(mark, phase, number, chance))


def mark(phase: Phase, number: int, chance: Random, browser: Browser) -> None:
    desks = phase.course["desks"]
    while True:
        page = browser.ask("desk", desk := desks[number]).body.decode()
        for part in ("poster", "captions"):
            browser.ask(part, f"{desk}{part}/")
        browser.ask("video", f"{desk}video/", headers={"Range": "bytes=0-"}, expected=206)
        if phase.over.wait(FIRST_BEAT_SECONDS):
            return
        browser.ask("presence", f"{desk}presence/", "POST", b"")
        if phase.over.wait(chance.uniform(*LOOK_SECONDS) - FIRST_BEAT_SECONDS):
            return
        seen = dict(re.findall(r'name="(seen_\w+)" value="(\d*)"', page))
        form = urlencode(seen | {"grade": "unqualified", "played": "1", "next": ""}).encode()
        desks[number] = browser.ask("decision", desk, "POST", form, FORM, 302).headers["Location"]
        browser.ask("presence", f"{desk}presence/", "POST", b"leaving=1", FORM, 204)


def hand_in(
    phase: Phase, recording: Callable[[], bytes], sent: dict[str, str], browser: Browser
) -> None:
    """The student then keeps the receipt open, and it follows the analysis."""
    browser.ask("assignment", assignment := phase.course["assignment"])
    receipt = browser.hand_in(assignment, content := recording())
    sent[receipt] = hashlib.sha256(content).hexdigest()
    del content
    browser.ask("receipt", receipt)
    wait, checking = FIRST_POLL_SECONDS, True
    while not phase.over.wait(wait):
        status = json.loads(browser.ask("status", f"{receipt}status/").body)
        if not status["in_analysis"] or checking != status["checking"]:
            browser.ask("receipt", receipt)
        if not status["in_analysis"]:
            return
        wait, checking = status["ask_again_seconds"], status["checking"]


def cpu_seconds(site: RunningSite) -> Counter[str]:
    def spent(*processes: psutil.Process) -> float:
        total = 0.0
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    server = psutil.Process(site.web.process.pid)
    web = server.cpu_times()
    screening = [each for each in server.children() if "screening" in " ".join(each.cmdline())]
    workers = [site.worker(queue) for queue in ("preview", "grading", "sound", "playback")]
    used: Any = {
        "web": web.user + web.system,
        "screening": web.children_user + web.children_system + spent(*screening),
        "workers": sum(spent(each, *each.children()) for each in workers),
        "this benchmark": time.process_time(),
    }
    return Counter(used)


def rush(phase: Phase, videos: list[bytes], seconds: float) -> dict[str, str]:
    """By receipt, the hash of what was sent."""
    sent: dict[str, str] = {}
    students, chance = phase.course["students"], Random(0)
    before, began = cpu_seconds(phase.site), time.monotonic()
    for number, session in enumerate(students):
        recording = partial(take, videos[number % len(videos)], number)
        phase.start(session, chance.uniform(0, seconds), partial(hand_in, phase, recording, sent))
    start_marking(phase)
    while len(sent) + len(phase.failures) < len(students):
        time.sleep(0.1)
    lasted, used = time.monotonic() - began, cpu_seconds(phase.site) - before
    phase.end()
    size = sum(map(len, videos)) / len(videos) / 1e6
    print(f"{len(sent)} receipts for videos of {size:.2f} MB in {lasted:.0f} s")
    print("CPU seconds:", ", ".join(f"{name} {each:.0f}" for name, each in used.items()))
    return sent


def percentile_95(seconds: list[float]) -> float:
    return quantiles(seconds, n=20, method="inclusive")[-1]


def print_times(name: str, phase: Phase) -> None:
    by_kind = defaultdict(list)
    for kind, seconds in phase.log:
        by_kind[kind].append(seconds * 1000)
    print(f"{name:14}{'requests':>9}{'median ms':>11}{'95th ms':>9}")
    for kind, times in sorted(by_kind.items()):
        if len(times) > 1:
            print(f"  {kind:12}{len(times):9}{median(times):11.0f}{percentile_95(times):9.0f}")


def measure(site: RunningSite, options: argparse.Namespace) -> bool:
    to_mark = options.teachers * (2 + int(2 * options.seconds / (sum(LOOK_SECONDS) / 2) * 1.25))
    sizes = options.students, options.teachers, to_mark
    course = site.call("make", *sizes, str(SAMPLES / "bees.mp4"), options.model)
    site.await_models()
    # The first request compiles templates, which would flatter the ratio.
    Browser(site.web.port, course["teachers"][0], []).ask("desk", course["desks"][0])

    start_marking(idle := Phase(site, course))
    time.sleep(options.seconds)
    idle.end()
    videos = [path.read_bytes() for path in options.videos]
    sent = rush(busy := Phase(site, course), videos, options.seconds)

    outcome = site.call("outcome")
    print_times("idle", idle)
    print_times("in the rush", busy)
    print("jobs:", ", ".join(f"{name} {count}" for name, count in sorted(outcome["jobs"].items())))
    failures = Counter(idle.failures + busy.failures)
    lost = options.students - len(sent.items() & outcome["stored"].items())
    calm, rushed = (percentile_95(phase.seconds(*DESK)) for phase in (idle, busy))
    print(f"failed requests: {failures.total()} {dict(failures) or ''}")
    print(f"lost hand-ins: {lost}")
    print(
        f"the desk's 95th percentile: {rushed * 1000:.0f} ms against {calm * 1000:.0f} ms idle, "
        f"{rushed / calm:.2f} times (target: {TARGET})"
    )
    if failures:
        print(site.web.output, file=sys.stderr)
    return not failures and not lost and rushed <= TARGET * calm


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    samples = sorted(SAMPLES.glob("*.mp4"))
    parser.add_argument("videos", nargs="*", type=Path, default=samples, help="default: the demo's")
    parser.add_argument("--cluster", action="store_true", help="PostgreSQL, Redis and S3")
    parser.add_argument("--model", default="", help="a model.safetensors for the course")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--teachers", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=120, help="of each phase")
    options = parser.parse_args()
    with running_site(options.cluster) as site:
        met = measure(site, options)
    sys.exit(not met)


if __name__ == "__main__":
    main()
