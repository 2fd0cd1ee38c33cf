"""The content channel and the regression. The talks and their findings are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import Criteria, Example, Point, fit, load_model, run_training
from grading.findings import Finding
from grading.network.agreement import agreement
from grading.network.content import GRAMS, Content, fingerprints_of
from grading.network.tasks import Tasks
from grading.network.training.blending import choose
from grading.network.training.examples import Graded
from grading.sentences import Template
from tests.synthetic_features import class_model, features, graded_class, student

FATIGUE = Criteria(points=tuple(Point(f"Fatigue, point {n}.", required=False) for n in range(3)))
TIDES = Criteria(points=("The moon pulls the sea.",))
IDEAS = ("cracks grow slowly", "loads keep repeating", "corners gather stress")
CHATTER = ("well", "today", "my", "talk", "metal", "bridges", "people", "often", "think", "planes")


def answer(seed, ideas, task=FATIGUE, chance=0.5, name=None):
    """Sound alone, graded by how many ideas it has. The judge gives each point that chance."""
    random = np.random.default_rng(seed)
    said = [*random.choice(CHATTER, 8), *random.permutation(IDEAS)[:ideas]]
    talk = student(random, 1, random.random(), text=" ".join(said), problems=["no_video"])
    del talk.signals["facing_camera"], talk.embeddings["picture"]
    findings = [Finding(each.text, "unsure", chance) for each in task.points]
    levels = {"content": (ideas, 4)}
    return Example(talk, name or str(seed), ideas >= 2, levels, task=task, findings=findings)


def predicted(model, example, **changes):
    return model.predict(example.features, replace(example.task, **changes), example.findings)


@pytest.fixture(scope="module")
def training():
    return run_training([answer(seed, seed % 4) for seed in range(32)], pass_from={"content": 2})


@pytest.fixture(scope="module")
def model(training):
    return training.model


def test_a_content_grade_is_learnt_from_talks_with_no_presenter(model):
    others = [answer(100 + seed, seed % 4) for seed in range(24)]
    proposed = [predicted(model, each).levels["content"].level for each in others]
    assert agreement(np.arange(24) % 4, proposed, range(24), 4).weighted_kappa.value >= 0.85
    assert model.card.method != "network"
    assert model.card.auc_by_method["regression"] > model.card.auc_by_method["network"] + 0.2
    assert model.card.takes_no_presenter
    assert not class_model().card.takes_no_presenter


def test_a_fail_on_content_says_so_and_the_effects_add_up(model):
    poor, good = (predicted(model, answer(100, ideas)) for ideas in (1, 2))
    assert Template.SAYS_LESS in poor.shortfalls[0]
    assert poor.channel_effects["content"] < 0 < good.channel_effects["content"]
    rest = [
        np.log(each.probability / (1 - each.probability)) - sum(each.channel_effects.values())
        for each in (poor, good)
    ]
    assert rest[0] == pytest.approx(rest[1], abs=0.03)


def test_the_blended_model_is_the_one_that_was_tested(training, tmp_path):
    again = [training.try_on(answer(seed, seed % 4)).probability for seed in range(32)]
    assert again == pytest.approx([each.probability for each in training.held_out], abs=2e-4)
    training.model.save(tmp_path)
    talk = answer(100, 3)
    assert predicted(load_model(tmp_path), talk) == predicted(training.model, talk)


def test_a_task_stays_known_while_half_of_its_points_are_unchanged():
    def task(*numbers):
        return Criteria(points=tuple(f"Point {number}." for number in numbers))

    graded = Graded.of([answer(seed, seed % 4, task(1, 2, 3, 4)) for seed in range(8)])
    tasks = Tasks.fitted_to(graded.digests, graded.qualified, graded.students)
    assert tasks.find(fingerprints_of(task(1, 2, 7, 8))) is tasks.each[0]
    assert tasks.find(fingerprints_of(task(1, 6, 7, 8))) is None


def test_wording_counts_only_for_the_task_that_it_was_learnt_on(model):
    made_by = model.card.made_by
    assert model.can_read(made_by, task=replace(FATIGUE, topic="A copy"))
    assert model.can_read(made_by, task=Criteria(points=(*FATIGUE.points[:2], "Reworded.")))
    assert not model.can_read(made_by, task=TIDES)
    poor, good = (predicted(model, answer(100, ideas, TIDES)) for ideas in (0, 3))
    assert "content" not in poor.channel_effects | good.channel_effects
    assert (poor.levels, poor.familiar) == ({}, False)


def test_the_points_teach_what_holds_in_a_new_assignment_too():
    def by_points(seed, task):
        passes = seed % 2 == 0
        return replace(answer(seed, 0, task, 0.2 + 0.6 * passes), qualified=passes, levels={})

    model = fit([by_points(seed, Criteria(points=(f"Task {seed // 4}.",))) for seed in range(24)])
    assert model.card.auc_by_method["network"] >= 0.95
    good, poor = (predicted(model, by_points(seed, TIDES)) for seed in (100, 101))
    assert poor.probability < 0.5 < good.probability
    assert not model.can_read(model.card.made_by, task=Criteria())
    assert not model.can_read(model.card.made_by, ["sound"], TIDES)


@pytest.mark.parametrize("waived", ["sound", "seconds", "fillers_per_minute", "pronunciation"])
def test_wording_that_could_show_what_is_waived_is_not_read(model, waived):
    poor, good = answer(100, 0), answer(100, 3)
    good = replace(good, features=replace(poor.features, words=good.features.words))
    assert predicted(model, poor) != predicted(model, good)
    assert predicted(model, poor, waived=(waived,)) == predicted(model, good, waived=(waived,))
    assert not model.can_read(model.card.made_by, [waived])
    assert model.can_read(model.card.made_by, ["picture", "pitch_range_semitones"])


@pytest.mark.parametrize("part", ["transcript", "sentences"])
def test_wording_from_another_model_is_not_read(model, part):
    assert not model.can_read(model.card.made_by | {part: "an older model"})


def test_a_course_that_marks_delivery_alone_has_no_content_in_its_verdicts():
    talk = graded_class(1, seed=5)[0].features
    assert class_model().card.wording_effect == 0
    assert class_model().predict(talk).channel_effects.keys() == {"picture", "sound"}


def test_a_model_keeps_no_wording_that_is_one_students_own():
    def kept(secret):
        own = [answer(seed, 3, name="one") for seed in range(20, 24)]
        own = [replace(each, features=features(16, text=secret)) for each in own]
        graded = Graded.of([*(answer(seed, seed % 4) for seed in range(12)), *own])
        columns = Tasks.fitted_to(graded.digests, graded.qualified, graded.students).each[0].columns
        return set(columns[columns < GRAMS.stop].tolist())

    assert len(kept("zzzzzz")) > 50
    assert kept("zzzzzz") == kept("xqjvkw")


def test_slides_are_not_taken_for_speech():
    vectors = np.eye(2, 384, dtype=np.float16)
    talk = features(
        text="Cracks grow.", sentences=("Cracks grow.", "A title"), sentence_vectors=vectors
    )
    content = Content.of(
        talk, TIDES, [Finding(TIDES.points[0].text, "covered", 0.9, on_slide=True)]
    )
    assert content.wording[GRAMS.stop :][:2].tolist() == [1, 0]
    assert np.isnan(content.signals["points_made"])


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.text("abé裂纹1", min_size=1), min_size=1, max_size=8))
def test_case_and_punctuation_make_no_difference_to_the_wording(words):
    plain, shouted = (
        Content.of(features(10, text=text), Criteria(), ()).wording
        for text in (" ".join(words), "!, ".join(words).upper())
    )
    np.testing.assert_array_equal(plain, shouted)
    assert plain[GRAMS].any()


def test_the_blend_gives_way_only_to_a_clear_lead():
    assert choose({"blend": 0.0, "regression": 1.0, "network": -1.0}, margin=2) == "blend"
    assert choose({"blend": 0.0, "regression": -5.0, "network": 3.0}, margin=2) == "network"
