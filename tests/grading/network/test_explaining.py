"""Waivers, doubt and influences under a trained model. The features are synthetic."""

from dataclasses import replace

import numpy as np
import pytest

from grading import Criteria, fit, judge
from grading.criteria import MEASURES, Band
from grading.features.reliability import channel_of
from grading.registry import PROXY_FOR
from tests.synthetic_features import class_model, graded_class, student


def talk(facing, fluent, seed=0, **fields):
    return student(np.random.default_rng(seed), facing, fluent, **fields)


def judged(features, *waived):
    return judge(features, Criteria(waived=waived), class_model())


def with_other_speech(features, seed):
    other = talk(1, 0, seed)
    signals = features.signals | {"hesitation": other.signals["hesitation"]}
    embeddings = features.embeddings | {"sound": 5 * other.embeddings["sound"]}
    return replace(features, signals=signals, embeddings=embeddings)


@pytest.mark.parametrize("waived", ["fluency", "words_per_minute", "sound"])
def test_what_is_waived_reaches_the_model_neither_as_a_signal_nor_in_the_embedding(waived):
    fluent = talk(1, 1)
    halting = with_other_speech(fluent, seed=1)
    assert judged(halting).verdict == "unqualified"
    assert judged(halting, waived) == judged(fluent, waived)
    assert judged(halting, waived).verdict == "qualified"
    assert judged(talk(0, 1), waived).verdict == "unqualified"


def test_what_is_waived_leaves_no_trace_in_training():
    examples = graded_class(16, seed=0)
    examples[1] = replace(examples[1], waived=("fluency",))
    version = fit(examples).card.version
    examples[1] = replace(examples[1], features=with_other_speech(examples[1].features, seed=1))
    assert fit(examples).card.version == version


def test_each_measure_of_delivery_takes_its_channels_embedding_with_it():
    for measure in set(MEASURES) - {"seconds", "text_read", "read_from_slides"}:
        assert measure in PROXY_FOR[channel_of(measure)]
        assert measure in PROXY_FOR.get(measure, {measure})


def test_a_waived_channel_need_not_be_there():
    unseen, unheard = talk(0, 1, problems=["no_video"]), talk(1, 0, problems=["silent"], words=())
    del unseen.signals["facing_camera"], unseen.embeddings["picture"]
    assert judged(unseen).verdict == judged(unheard).verdict == "cannot_assess"
    assert judged(unseen, "picture").verdict == judged(unheard, "sound").verdict == "qualified"
    assert judged(unseen, "picture").channel_effects["picture"] == 0


def test_with_all_that_it_has_learnt_waived_a_model_proposes_nothing():
    assessment = judged(talk(0, 0), "facing_camera", "fluency")
    assert (assessment.verdict, assessment.probability) == ("cannot_assess", None)
    assert "accommodation" in assessment.reasons[0]


def test_no_reason_speaks_of_a_measure_that_is_off():
    assessment = judge(talk(0, 0), Criteria(off=("facing_camera",)), class_model())
    assert "halts" in str(assessment.reasons)
    assert "camera" not in str(assessment.reasons)


def test_the_strongest_influence_is_the_stretch_and_the_channel_that_fell_short():
    features = talk(1, 1, seconds=32)
    features.signals["facing_camera"][:] = 0.7
    features.signals["facing_camera"][8:24] = 0
    against = min(judged(features).influences, key=lambda influence: influence.effect)
    assert (against.channel, against.start, against.end) == ("picture", 8, 24)
    assert against.effect < 0


def test_the_channels_effects_account_for_the_whole_gap_between_two_verdicts():
    def unexplained(assessment):
        odds = assessment.probability / (1 - assessment.probability)
        return np.log(odds) - sum(assessment.channel_effects.values())

    good, halting = judged(talk(0.8, 0.8)), judged(talk(1, 0.2))
    assert halting.channel_effects["sound"] < 0 < halting.channel_effects["picture"]
    assert unexplained(good) == pytest.approx(unexplained(halting), abs=0.02)


def test_work_between_the_grades_is_doubtful():
    steps = [judged(talk(1, fluent)) for fluent in np.linspace(0, 1, 11)]
    assert ["doubtful" in each.look_closely for each in steps] == [
        0.25 <= each.probability <= 0.75 for each in steps
    ]
    assert max(each.doubt for each in steps) > 0.5 > max(steps[0].doubt, steps[-1].doubt)


def test_work_unlike_any_that_it_learnt_from_is_unfamiliar():
    usual = [judged(each.features) for each in graded_class(40, seed=1)]
    assert np.mean(["unfamiliar" in each.look_closely for each in usual]) <= 0.1
    elsewhere = talk(1, 1)
    elsewhere.embeddings["picture"] += 3
    for strange in (elsewhere, talk(1, 1, seconds=200), talk(1, 1, language="de")):
        assert "unfamiliar" in judged(strange).look_closely
    assert "unfamiliar" not in judged(elsewhere, "picture").look_closely


@pytest.mark.parametrize(
    ("task", "cause"),
    [({"key_terms": ("pendulum",)}, "pendulum"), ({"bands": {"seconds": Band(180)}}, "lasts 0:16")],
)
def test_good_delivery_does_not_pass_work_that_misses_its_task(task, cause):
    assessment = judge(talk(1, 1), Criteria(**task), class_model())
    assert (assessment.verdict, assessment.basis) == ("unqualified", "criteria")
    assert (assessment.probability, assessment.look_closely) == (None, ())
    assert [cause in reason for reason in assessment.reasons] == [True, False]


def test_a_model_overrules_limits_on_delivery_but_passes_no_task_that_is_in_doubt():
    criteria = Criteria({"words_per_minute": Band(200), "seconds": Band(180)}, ("pendulum",))
    criteria = replace(criteria, waived=("seconds",))
    assert judge(talk(1, 1, text="pendulum"), criteria, class_model()).verdict == "qualified"
    assert (
        judge(talk(1, 1, problems=["clipped"]), criteria, class_model()).verdict == "cannot_assess"
    )
