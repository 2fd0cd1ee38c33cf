"""One recording's way through the engine: probe, then picture and sound side by side."""

import os
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

from faster_whisper.vad import get_vad_model

from grading.assessment import Assessment, Media
from grading.criteria import Criteria
from grading.features import Channel, Features
from grading.languages import language_code
from grading.listening import listen_to_sound
from grading.media.probe import Limits, probe
from grading.media.quality.condition import Condition
from grading.network.backbone import load_backbone
from grading.oral.encoder import load_encoder
from grading.oral.scorer import load_scorer
from grading.problems import find_problems, language_problems
from grading.profiles import named_profile
from grading.progress import Progress
from grading.speech.whisper import load_whisper
from grading.verdict import judge
from grading.vision import models as vision_models
from grading.watching import watch_picture

if TYPE_CHECKING:
    from grading.network.model import Model

REPORT_EVERY_SECONDS = 0.25


def prepare(
    on_stage: Callable[[str], None] | None = None, *, profile: str = "default", embed: bool = True
) -> None:
    """Fetch and load the pretrained models, which the first analysis would otherwise do."""
    loaders: dict[str, Callable[[], object]] = {
        "faces": vision_models.load,
        "voice activity": get_vad_model,
        "transcript": load_whisper,
        "oral scores": load_encoder,
    }
    if embed:
        loaders["backbone"] = lambda: load_backbone(named_profile(profile).int8)
        loaders["spectrograms"] = lambda: import_module("grading.network.sound_channel")
    for stage, load in loaders.items():
        if on_stage:
            on_stage(stage)
        load()


def analyse(
    path: str | PathLike[str],
    *,
    language: str = "en",
    profile: str = "default",
    oral_model: str | PathLike[str] | None = None,
    embed: bool = True,
    limits: Limits | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Features:
    """Measure a recording, or raise `RefusedRecording`.

    `embed=False` leaves out the embeddings, which only a trained model reads. `on_progress` is
    called in the caller's thread with the share done; an exception from it ends the analysis.
    """
    language, sampling, progress = language_code(language), named_profile(profile), Progress()
    with progress.timed("probe"):
        recording = probe(path, limits or Limits())
    scorer = load_scorer(oral_model or os.environ.get("CIES_ORAL_MODEL") or None)
    prepare(profile=profile, embed=embed)
    with progress.timed("total"), ThreadPoolExecutor(2) as pool:
        if recording.has_video:
            progress.expect("picture")
        if recording.has_audio:
            progress.expect("transcript")
            progress.expect("oral")
        file = Path(path)
        watching = pool.submit(watch_picture, file, recording, sampling, embed, progress)
        listening = pool.submit(
            listen_to_sound, file, recording, sampling, language, scorer, embed, progress
        )
        halves: list[Future] = [watching, listening]
        try:
            running = True
            while running:
                done, left = wait(halves, REPORT_EVERY_SECONDS, FIRST_EXCEPTION)
                for half in done:
                    half.result()
                if on_progress:
                    on_progress(progress.share)
                running = bool(left)
        finally:
            progress.cancelled = True
    seen, heard = watching.result(), listening.result()
    progress.timings["total"] += progress.timings["probe"]
    conditions: dict[Channel, Condition] = {"picture": seen.condition, "sound": heard.condition}
    spoken = heard.language or language
    return Features(
        media=Media(
            round(recording.seconds, 3),
            recording.width,
            recording.height,
            recording.has_video,
            recording.has_audio,
        ),
        problems=find_problems(recording, seen, heard)
        + language_problems(spoken, language, recording.seconds),
        profile=profile,
        language=spoken,
        words=heard.words,
        presenter_region=seen.region,
        speech=heard.speech,
        pitch=heard.pitch,
        signals=seen.signals | heard.signals,
        embeddings=seen.embeddings | heard.embeddings,
        timings=progress.timings,
        lost={channel: condition.lost for channel, condition in conditions.items()},
        marred=tuple(channel for channel, condition in conditions.items() if condition.marred),
        phrases=heard.phrases,
        oral_trained=tuple(sorted(scorer.trained)),
    )


def assess(
    path: str | PathLike[str],
    *,
    model: "Model | str | PathLike[str] | None" = None,
    criteria: Criteria | None = None,
    language: str = "en",
    profile: str = "default",
    oral_model: str | PathLike[str] | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Assessment:
    """Analyse a recording afresh and propose a verdict: the model's if given, else by criteria."""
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
    start = time.perf_counter()
    assessment = judge(features, criteria, model, file=fspath(path))
    judging = time.perf_counter() - start
    timings = dict(features.timings)
    total = timings.pop("total") + judging
    return replace(
        assessment, timings=timings | {"verdict": round(judging, 3), "total": round(total, 3)}
    )
