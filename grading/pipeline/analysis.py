"""One recording's way through the engine on one machine: picture and sound side by side."""

import math
import time
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from dataclasses import replace
from os import PathLike, fspath
from statistics import fmean
from threading import Event
from typing import TYPE_CHECKING, Any

from grading import blocks
from grading.assessment import Assessment
from grading.blocks.loading import prepare
from grading.content.embeddings import with_sentences
from grading.content.loading import load_content_models
from grading.criteria import Criteria, Point, as_points
from grading.features import Features
from grading.features.provenance import CHANNELS, PARTS
from grading.media.probe import Limits
from grading.pipeline.content import judge
from grading.pipeline.reuse import with_channel
from grading.runtime.progress import REPORT_EVERY_SECONDS
from grading.versions import current_parts, outdated

if TYPE_CHECKING:
    from grading.network.model import Model

__all__ = ["analyse", "assess", "prepare"]


def analyse(
    path: str | PathLike[str],
    *,
    language: str = "en",
    profile: str = "default",
    oral_model: str | PathLike[str] | None = None,
    embed: bool = True,
    limits: Limits | None = None,
    reuse: Features | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Features:
    """Measure a recording, or raise `RefusedRecording`.

    `embed=False` leaves out the embeddings, which only a trained model reads. `on_progress` is
    called in the caller's thread with the share done; an exception from it ends the analysis.
    `reuse` takes this recording's stored features: a channel with no outdated part is kept from
    them, and is not decoded. The sound is heard again for a language that has been added.
    """
    # This also refuses a folder that holds no scorer, before the slow part.
    parts = outdated(reuse.made_by if reuse else {}, current_parts(oral_model))
    channels = {channel for name in parts for channel in PARTS[name].channels}
    if reuse and not reuse.was_heard_for(language):
        channels.add("sound")
    if reuse and not channels:
        return with_sentences(reuse)
    plan = blocks.plan(
        path,
        language=language,
        profile=profile,
        embed=embed,
        channels=channels,
        limits=limits,
        block_seconds=math.inf,
    )
    prepare(profile=profile, embed=embed, channels=channels)
    start = time.perf_counter()
    done = _side_by_side(path, plan, on_progress) if plan["blocks"] else []
    features = blocks.gather(plan, done, oral_model=oral_model)
    for channel in CHANNELS:
        if reuse and channel not in channels:
            features = with_channel(features, channel, reuse)
    total = plan["timings"]["total"] + time.perf_counter() - start
    return replace(features, timings=features.timings | {"total": round(total, 3)})


def _side_by_side(
    path: str | PathLike[str], plan: dict[str, Any], on_progress: Callable[[float], None] | None
) -> list[bytes]:
    shares, cancelled = [0.0] * len(plan["blocks"]), Event()

    def analyse_block(index: int) -> bytes:
        def reach(share: float) -> None:
            if cancelled.is_set():
                raise CancelledError
            shares[index] = share

        # Once the picture is done, its thread helps with the sound.
        block = blocks.analyse_block(path, plan, index, on_progress=reach, spare=pool)
        reach(1.0)
        return block

    with ThreadPoolExecutor(len(CHANNELS)) as pool:
        running = [pool.submit(analyse_block, index) for index in range(len(shares))]
        try:
            while True:
                done, left = wait(running, REPORT_EVERY_SECONDS, FIRST_EXCEPTION)
                for block in done:
                    block.result()
                if on_progress:
                    on_progress(fmean(shares))
                if not left:
                    return [block.result() for block in running]
        finally:
            cancelled.set()


def assess(
    path: str | PathLike[str],
    *,
    model: "Model | str | PathLike[str] | None" = None,
    criteria: Criteria | None = None,
    points: Iterable[Point | str] | None = None,
    language: str = "en",
    profile: str = "default",
    oral_model: str | PathLike[str] | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Assessment:
    """Analyse a recording afresh and propose a verdict: the model's if given, else by criteria.

    `points` take the place of the criteria's own. A plain sentence is a required point.
    """
    if points is not None:
        criteria = replace(criteria or Criteria(), points=as_points(points))
    if isinstance(model, str | PathLike):
        from grading.network.model import load_model

        model = load_model(model)
    language = (criteria and criteria.language) or language
    features = analyse(
        path,
        language=language,
        profile=profile,
        oral_model=oral_model,
        embed=model is not None,
        on_progress=on_progress,
    )
    if criteria and criteria.statements:
        load_content_models()
    start = time.perf_counter()
    assessment = judge(features, criteria, model, file=fspath(path))
    judging = time.perf_counter() - start
    timings = dict(features.timings)
    total = timings.pop("total") + judging
    return replace(
        assessment, timings=timings | {"verdict": round(judging, 3), "total": round(total, 3)}
    )
