"""An analysis in blocks against the same analysis in one pass."""

import json
import math
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save

import grading
from grading import blocks
from grading.blocks.plans import MAX_SOUND_BLOCKS, sound_blocks
from grading.errors import StalePlan
from grading.media.probe import Probe
from grading.runtime import serialization
from grading.versions import outdated
from tests.grading.vision.scenes import film, paste, slide, talking
from tests.recordings import ffmpeg


def analysed(path, block_seconds, **options):
    """The plan goes through JSON, and the blocks are made last to first."""
    plan = blocks.plan(path, block_seconds=block_seconds, **options)
    plan = json.loads(json.dumps(plan, allow_nan=False, sort_keys=True))
    made = [blocks.analyse_block(path, plan, index) for index in range(len(plan["blocks"]))[::-1]]
    return plan, made


@pytest.fixture(scope="module")
def recorded(talk, tmp_path_factory):
    """As a browser writes it, with no index; and the voice sags across both borders."""
    path = tmp_path_factory.mktemp("blocks") / "recorded.mkv"
    sag = "volume=0.05:enable='between(t,5,15)':eval=frame"
    keyframes = ("-vf", "fps=6", "-preset", "ultrafast", "-g", 12)
    ffmpeg("-i", talk, *keyframes, "-af", sag, "-c:a", "libopus", "-live", 1, path)
    return path


@pytest.fixture(scope="module")
def in_blocks(recorded):
    return analysed(recorded, 7)


def test_blocks_give_what_one_pass_gives(recorded, in_blocks):
    plan, made = in_blocks
    assert [block["channel"] for block in plan["blocks"]] == ["sound"] * 3 + ["picture"] * 3
    assert plan["survey"]["levelling"]["sags"]
    whole, gathered = grading.analyse(recorded), blocks.gather(plan, made)
    assert len(whole.words) > 30
    assert (gathered.words, gathered.phrases) == (whole.words, whole.phrases)
    np.testing.assert_equal(gathered.pitch, whole.pitch)
    np.testing.assert_equal(gathered.signals, whole.signals)
    for channel, rows in whole.embeddings.items():
        np.testing.assert_allclose(gathered.embeddings[channel], rows, atol=0.02)
    assert asdict(grading.judge(gathered)) | {"timings": 0} == asdict(grading.judge(whole)) | {
        "timings": 0
    }


def test_only_the_plans_own_blocks_are_gathered_each_once(in_blocks):
    plan, made = in_blocks
    for wrong in (made[1:], [*made, made[0]]):
        with pytest.raises(StalePlan, match="each once"):
            blocks.gather(plan, wrong)
    with pytest.raises(StalePlan, match="blocks of this plan"):
        blocks.gather(plan | {"token": "another"}, made)
    with pytest.raises(StalePlan, match="another version"):
        blocks.gather(plan | {"format": 0}, made)


def in_the_first_format(block):
    result, arrays = serialization.opened(block)
    if "transcript" in (part := result["part"]):
        words = part.pop("transcript")["words"]
        part["words"] = [{k: v for k, v in word.items() if k != "language"} for word in words]
        part["phrase_states"] = [states for _, states in part.pop("phrases")]
        part["survey"]["language"] = "en"
    header = np.frombuffer(json.dumps(result).encode(), np.uint8)
    return save({serialization.HEADER: header, **arrays})


def test_a_plan_of_the_first_format_is_still_gathered(in_blocks):
    plan, made = in_blocks
    first = {key: value for key, value in plan.items() if key != "made_by"} | {"format": 1}
    old, new = blocks.gather(first, list(map(in_the_first_format, made))), blocks.gather(plan, made)
    assert (old.words, old.phrases) == (new.words, new.phrases)
    assert "transcript" in outdated(old.made_by) - outdated(new.made_by)


def test_a_picture_that_cannot_be_entered_midway_stays_one_block(tmp_path):
    for keyframe_every, borders in ((10, [0, 50, 100]), (1000, [0])):
        path = tmp_path / f"{keyframe_every}.mp4"
        ffmpeg("-f", "lavfi", "-i", "color=s=64x64:r=1:d=150", "-g", keyframe_every, path)
        plan = blocks.plan(path, block_seconds=50)
        assert [block["start"] for block in plan["blocks"]] == borders
        assert plan["blocks"][-1]["end"] == 150


def test_an_inset_that_freezes_for_whole_blocks_is_frozen_and_not_absent(shared, tmp_path):
    speaker, page = talking(shared), slide()[::2, ::2]

    def scene(time):
        return paste(page, speaker(5 if 5 <= time < 52 else time), 420, 180, 200)

    path = tmp_path / "frozen.mp4"
    ffmpeg("-i", film(tmp_path, scene, seconds=60, rate=2), "-g", 4, "-qp", 0, path)
    whole, split = (blocks.gather(*analysed(path, each, embed=False)) for each in (math.inf, 15))
    assert split.lost_in("picture") == pytest.approx(np.array([[5, 51.5]]), abs=0.6)
    assert split.problems == whole.problems


@settings(derandomize=True, max_examples=60)
@given(st.floats(0, 3600), st.floats(0.01, 5000))
def test_sound_blocks_cover_each_second_once(seconds, block_seconds):
    planned = sound_blocks(Probe(seconds, False, 0, audio_stream=0), block_seconds)
    covered = [second for block in planned for second in range(block.start, block.end)]
    assert covered == list(range(grading.features.rows_of(seconds)))
    assert all(block.start < block.end for block in planned)
    assert len(planned) <= MAX_SOUND_BLOCKS
