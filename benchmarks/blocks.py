"""One recording in blocks: on one worker and on two, each held to one core; and against one pass.

The workers are plain processes, so no broker, database or download is in the times. Linux only.
"""

import argparse
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from multiprocessing.queues import Queue
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import Any

import grading


def start_worker(cores: "Queue[int]", ready: Barrier) -> None:
    # The engine counts its cores when it is first imported.
    os.sched_setaffinity(0, {cores.get()})
    grading.prepare()
    ready.wait()


def call(step: str, *arguments: Any, **options: Any) -> Any:
    from grading import blocks

    return getattr(blocks, step)(*arguments, **options)


def in_blocks(file: Path, workers: int, block_seconds: float) -> tuple[grading.Features, float]:
    """The features, and the wall time from when the models are loaded."""
    context = multiprocessing.get_context("spawn")
    cores, ready = context.Queue(), context.Barrier(workers + 1)
    for core in sorted(os.sched_getaffinity(0))[:workers]:
        cores.put(core)
    with ProcessPoolExecutor(workers, context, start_worker, (cores, ready)) as pool:
        # A pool starts a process only for a task that finds none idle.
        for _ in range(workers):
            pool.submit(os.getpid)
        ready.wait()
        start = time.perf_counter()
        plan = pool.submit(call, "plan", file, block_seconds=block_seconds).result()
        made = pool.map(partial(call, "analyse_block", file, plan), range(len(plan["blocks"])))
        features = pool.submit(call, "gather", plan, list(made)).result()
        return features, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--block-seconds", type=float, default=120)
    parser.add_argument("--model", type=Path, help="from `cies train`; without it, criteria")
    arguments = parser.parse_args()
    if len(os.sched_getaffinity(0)) < 2:
        parser.error("this needs two cores")
    _, alone = in_blocks(arguments.file, 1, arguments.block_seconds)
    features, together = in_blocks(arguments.file, 2, arguments.block_seconds)
    print(f"one worker {alone:.1f} s, two {together:.1f} s: {alone / together:.2f} times as fast")

    model = grading.load_model(arguments.model) if arguments.model else None
    print("\n| | one pass | blocks |\n|---|---|---|")
    columns = [
        {"verdict": each.verdict, "probability": each.probability, "words": len(each.transcript)}
        | asdict(each.measures)
        | asdict(each.oral)
        for each in (
            grading.judge(f, model=model) for f in (grading.analyse(arguments.file), features)
        )
    ]
    for name in columns[0]:
        print(f"| {name} | {columns[0][name]} | {columns[1][name]} |")


if __name__ == "__main__":
    main()
