"""Features whose parts were made by other models than today's."""

from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import Features, analyse, blocks, fit, judge, run_training
from grading.errors import StalePlan
from grading.features.provenance import PARTS, stamp
from grading.oral.weights import SHIPPED
from grading.versions import current_parts, outdated
from tests.recordings import ffmpeg
from tests.synthetic_features import class_model, features, graded_class, student


def older(talk, *parts):
    return replace(talk, made_by=talk.made_by | dict.fromkeys(parts, "an older model"))


def measured(talk):
    problems = sorted((problem.code, problem.start, problem.end) for problem in talk.problems)
    return asdict(replace(talk, timings={}, problems=problems))


@pytest.fixture(scope="module")
def recording(talk, tmp_path_factory):
    """With a fault in each channel."""
    path = tmp_path_factory.mktemp("provenance") / "faulty.mp4"
    dark = "fps=6,drawbox=c=black:t=fill:enable='gt(t,7)'"
    ffmpeg("-i", talk, "-t", 12, "-vf", dark, "-af", "volume=0.003", "-preset", "ultrafast", path)
    return path


@pytest.fixture(scope="module")
def fresh(recording):
    return analyse(recording)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.sets(st.sampled_from(list(PARTS))))
def test_stored_features_say_which_parts_are_out_of_date(parts):
    stored = Features.from_bytes(older(features(10), *parts).to_bytes())
    assert outdated(stored.made_by) == parts
    assert (stamp(stored.made_by) == stamp(current_parts())) == (not parts)


def test_a_schools_own_oral_scorer_outdates_the_oral_scores_alone(monkeypatch):
    talk = features(10)
    monkeypatch.setenv("CIES_ORAL_MODEL", str(SHIPPED))
    assert outdated(talk.made_by) == {"oral"}


def test_an_analysis_is_stored_whole_and_is_not_done_again(fresh):
    stored = Features.from_bytes(fresh.to_bytes())
    np.testing.assert_equal(measured(stored), measured(fresh))
    assert judge(stored) == judge(fresh)
    assert analyse("gone.mp4", reuse=fresh) is fresh


@pytest.mark.parametrize(
    ("part", "signal", "skipped"),
    [("transcript", "words", "picture"), ("presenter", "yaw", "transcript")],
)
def test_only_the_outdated_channel_is_analysed_again(recording, fresh, part, signal, skipped):
    assert {"dark", "quiet"} <= {problem.code for problem in fresh.problems}
    stored = replace(older(fresh, part), signals=fresh.signals | {signal: np.zeros(fresh.rows)})
    renewed = analyse(recording, reuse=stored)
    assert skipped in fresh.timings.keys() - renewed.timings.keys()
    np.testing.assert_equal(measured(renewed), measured(fresh))


def test_a_worker_with_other_models_takes_no_block_of_the_plan(recording):
    plan = blocks.plan(recording)
    plan["made_by"]["transcript"] = "an older model"
    with pytest.raises(StalePlan, match="another version"):
        blocks.analyse_block(recording, plan, 0)


def test_scoring_reads_nothing_of_a_part_that_another_model_made():
    def probability(facing, fluent):
        talk = student(np.random.default_rng(0), facing, fluent)
        return judge(older(talk, "presenter"), model=class_model()).probability

    assert probability(False, True) == probability(True, True) > 0.5 > probability(True, False)


def test_features_that_a_model_cannot_read_are_judged_by_criteria():
    talk = older(student(np.random.default_rng(0), False, False), "presenter", "voice")
    assert judge(talk, model=class_model()) == judge(talk)


def test_training_learns_from_the_rest_of_features_with_an_outdated_part():
    examples = graded_class(24, seed=0)

    def trained(facing):
        old = [replace(each, features=older(each.features, "presenter")) for each in examples[12:]]
        for each in old:
            each.features.signals["facing_camera"][:] = facing
        return run_training([*examples[:12], *old], made_by=current_parts()).model.card

    card = trained(0)
    assert card == trained(1)
    assert (card.videos, card.made_by) == (24, current_parts())
    assert card.version != fit(examples[:12]).card.version
