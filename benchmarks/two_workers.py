"""One long recording on two one-core workers and then on one, and in one pass for comparison.

It starts PostgreSQL, Redis and an S3 server on loopback, and needs two idle cores and Linux. Each
time runs from the receipt to the assessment, with the models loaded.
Run it as `python -m benchmarks.two_workers FILE.mp4`.
"""

import argparse
import math
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings

import grading
from tests.cluster.installation import Installation
from tests.servers import ObjectStore, Postgres, Redis

QUEUES = ("grading", "sound")
ENDED = """
SELECT state IN ('done', 'failed') FROM cies_app_job WHERE kind = 'analyse' AND submission_id = %s
"""
OUTCOME = """
SELECT extract(epoch FROM a.created_at - j.created_at)::float, a.result
FROM cies_app_assessment a JOIN cies_app_job j ON j.id = a.job_id WHERE a.submission_id = %s
"""
POLL_SECONDS = 2


def add_pinned_worker(cluster: Any, core: int) -> Any:
    worker = cluster.add_worker(f"core-{core}", *QUEUES, prefix=("taskset", "--cpu-list", core))
    for queue in QUEUES:
        worker.printed(rf"(The cies_{queue} worker has loaded its models)")
    return worker


def assess_on(cluster: Any, file: Path) -> tuple[float, dict[str, Any]]:
    receipt = cluster.hand_in(file)
    while not cluster.query(ENDED, receipt)[0][0]:
        time.sleep(POLL_SECONDS)
    if not (found := cluster.query(OUTCOME, receipt)):
        sys.exit(f"The analysis failed.\n{cluster.output}")
    return found[0]


def compare(blocks: dict[str, Any], one_pass: dict[str, Any]) -> None:
    print(f"verdict: {blocks['verdict']} in blocks, {one_pass['verdict']} in one pass")
    differences = {}
    for group in ("measures", "oral"):
        for name, expected in (one_pass[group] or {}).items():
            found = (blocks[group] or {}).get(name)
            if found == expected:
                differences[name] = 0.0
            elif found is None or not expected:
                differences[name] = math.inf
            else:
                differences[name] = abs(found / expected - 1)
            print(f"  {name}: {found} against {expected} ({differences[name]:.2%})")
    print(f"largest difference from one pass: {max(differences.values()):.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="an MP4 of 20 minutes")
    parser.add_argument("--block-seconds", default="", help="default: the site's")
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        sys.exit("It needs two cores.")
    # The visitor who hands in encodes its forms with Django.
    settings.configure()
    with (
        TemporaryDirectory() as folder,
        Postgres() as postgres,
        ObjectStore() as store,
        Redis() as redis,
        Installation(
            Path(folder), postgres, store, redis, CIES_BLOCK_SECONDS=options.block_seconds
        ) as cluster,
    ):
        # Two go first, so that whatever is quicker the second time counts against the ratio.
        _, second = (add_pinned_worker(cluster, core) for core in cores)
        on_two, result = assess_on(cluster, options.file)
        second.stop()
        on_one, _ = assess_on(cluster, options.file)
    print(f"one worker {on_one:.1f} s, two {on_two:.1f} s: {on_one / on_two:.2f} times as fast")
    compare(result, grading.assess(options.file).as_dict())


if __name__ == "__main__":
    main()
