"""An analysis in three steps, each of which may run on another machine: plan, blocks, gather."""

from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from grading.assessment import Media
from grading.blocks.loading import prepare
from grading.blocks.older_formats import renewed_sound
from grading.blocks.picture import PicturePart, gather_picture, watch_block
from grading.blocks.plans import BLOCKS_FORMAT, Plan, picture_blocks, sound_blocks
from grading.blocks.problems import find_problems
from grading.blocks.sound import SoundPart, gather_sound, listen_to_block
from grading.content.slides.completion import completed
from grading.errors import StalePlan
from grading.features import Channel, Features, rows_of
from grading.features.problems import language_problems
from grading.features.provenance import CHANNELS, part_versions
from grading.languages import language_codes
from grading.media.condition import Condition
from grading.media.container import FilePath
from grading.media.probe import Limits, probe
from grading.network.embedding.profiles import named_profile
from grading.oral.scorer import load_scorer
from grading.runtime import serialization
from grading.runtime.progress import OnProgress, Progress
from grading.speech.prepass import take_survey
from grading.speech.transcription.languages import checked_languages
from grading.versions import current_parts, outdated

BLOCK_SECONDS = 120.0
ANOTHER_VERSION = "this plan was made by another version of CIES"
OTHER_BLOCKS = "these are not the blocks of this plan, each once"


@dataclass(frozen=True)
class _Result:
    token: str
    index: int
    part: PicturePart | SoundPart
    timings: dict[str, float]


def plan(
    path: FilePath,
    *,
    language: str = "en",
    profile: str = "default",
    embed: bool = True,
    channels: Collection[Channel] = CHANNELS,
    limits: Limits | None = None,
    block_seconds: float = BLOCK_SECONDS,
    on_progress: OnProgress | None = None,
) -> dict[str, Any]:
    """Plain JSON, whose "blocks" have a channel, a start and an end; or `RefusedRecording`."""
    if not block_seconds > 0:
        raise ValueError("block_seconds must be above zero")
    language, profile = checked_languages(language), named_profile(profile).name
    progress = Progress(on_progress)
    with progress.timed("total"):
        with progress.timed("probe"):
            recording = probe(path, limits or Limits())
            picture = (
                picture_blocks(path, recording, block_seconds) if "picture" in channels else []
            )
        sound, survey = sound_blocks(recording, block_seconds) if "sound" in channels else [], None
        if len(sound) > 1:
            survey, _ = take_survey(path, recording, progress)
    blocks, made_by = [*sound, *picture], part_versions()
    planned = Plan(
        uuid4().hex, recording, language, profile, embed, blocks, survey, progress.timings, made_by
    )
    return serialization.to_plain(planned)


def analyse_block(
    path: FilePath,
    plan: dict[str, Any],
    index: int,
    *,
    on_progress: OnProgress | None = None,
    spare: Executor | None = None,
) -> bytes:
    """`on_progress` is called in the caller's thread; an exception from it ends the block.

    Work that can wait is offered to `spare`, or else to a thread of the block's own.
    """
    planned, progress = _read_plan(plan), Progress(on_progress)
    # The oral scorer plays no part until the blocks are gathered.
    if planned.format < BLOCKS_FORMAT or outdated(planned.made_by, part_versions()) - {"oral"}:
        raise StalePlan(ANOTHER_VERSION)
    block = planned.blocks[index]
    prepare(profile=planned.profile, embed=planned.embed, channels=[block.channel])
    part: PicturePart | SoundPart
    with progress.timed("total"), ThreadPoolExecutor(1) as own:
        if block.channel == "picture":
            part = watch_block(Path(path), planned, block, progress)
        else:
            part = listen_to_block(Path(path), planned, block, progress, spare or own)
    return serialization.to_bytes(_Result(planned.token, index, part, progress.timings))


def gather(
    plan: dict[str, Any], blocks: Sequence[bytes], *, oral_model: FilePath | None = None
) -> Features:
    """From all the plan's blocks, in any order. Its timings are the sums of theirs."""
    planned = _read_plan(plan)
    results = [_read_result(block, planned) for block in blocks]
    results.sort(key=lambda result: result.index)
    expected = [(planned.token, index) for index in range(len(planned.blocks))]
    if [(result.token, result.index) for result in results] != expected:
        raise StalePlan(OTHER_BLOCKS)

    recording, parts = planned.recording, [result.part for result in results]
    rows = rows_of(recording.seconds)
    scorer = load_scorer(oral_model)
    pictures = [part for part in parts if isinstance(part, PicturePart)]
    seen = gather_picture(pictures, recording.seconds)
    heard = gather_sound([part for part in parts if isinstance(part, SoundPart)], rows, scorer)
    conditions: dict[Channel, Condition] = {"picture": seen.condition, "sound": heard.condition}
    # What the blocks were made by, so that an older version's features are analysed again.
    made_by = planned.made_by | {"oral": current_parts(oral_model)["oral"]}
    if not planned.embed:
        del made_by["embeddings"]
    spoken = heard.language or language_codes(planned.language)[0]
    timings: Counter[str] = Counter(planned.timings)
    for result in results:
        timings.update(result.timings)
    features = Features(
        media=Media(
            round(recording.seconds, 3),
            recording.width,
            recording.height,
            recording.has_video,
            recording.has_audio,
        ),
        problems=find_problems(recording, seen, heard)
        + language_problems(spoken, planned.language, recording.seconds),
        language=spoken,
        heard_for=language_codes(planned.language),
        words=heard.words,
        presenter_region=seen.region,
        speech=heard.speech,
        pitch=heard.pitch,
        signals=seen.signals | heard.signals,
        embeddings=seen.embeddings | heard.embeddings,
        made_by=made_by,
        timings={stage: round(seconds, 3) for stage, seconds in timings.items()},
        lost={channel: condition.lost for channel, condition in conditions.items()},
        phrases=heard.phrases,
        slides=seen.deck.slides,
        slide_pictures=seen.deck.pictures,
        oral_trained=tuple(sorted(scorer.trained)),
    )
    return completed(features)


def _read_plan(plan: dict[str, Any]) -> Plan:
    if not 1 <= plan.get("format", 0) <= BLOCKS_FORMAT:
        raise StalePlan(ANOTHER_VERSION)
    return serialization.from_plain(plan, Plan)


def _read_result(stored: bytes, planned: Plan) -> _Result:
    result, arrays = serialization.opened(stored)
    if result["token"] != planned.token:
        raise StalePlan(OTHER_BLOCKS)
    if "phrase_states" in result["part"]:
        result["part"] = renewed_sound(result["part"], planned.blocks[result["index"]], arrays)
    return serialization.from_plain(result, _Result, arrays)
