"""On synthetic evidence, whose relation to the scores is known."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from grading.errors import BadInput
from grading.features.phrases import Evidence, Phrase, stacked
from grading.oral.comparison import RIVALS
from grading.oral.learning.agreement import agreement
from grading.oral.learning.examples import Example, scores_of
from grading.oral.learning.fitting import MIN_GROUP_SPEAKERS
from grading.oral.learning.ratings import Rating
from grading.oral.learning.validation import cross_validate, learn, shipped_method
from grading.oral.published.method import training_device
from grading.oral.published.network import Batch, Network
from grading.oral.published.word_vectors import DIMENSIONS, WordVectors
from grading.oral.weights import WEIGHTS_FILE, read_weights, write_weights


def synthetic(speakers=30, each=6, signal=1.0, child_bonus=0.0):
    random = np.random.default_rng(0)
    examples = []
    for speaker in range(speakers):
        child = speaker % 2 == 0
        for _ in range(each):
            skill = random.uniform(-3, 3)
            parts = [random.normal(signal * skill / 3, 1, width) for width in (40, 40, 35, 2, 2)]
            parts[0][:8] += 2 * child
            scores = {"fluency": round(5 + skill + child_bonus * child)}
            examples.append(
                Example(
                    Rating(Path("none"), str(speaker), scores, scores, child),
                    np.array([[0.0, 2.0]]),
                    [Phrase(0, 2, Evidence(*parts), 5)],
                    " ".join(random.choice(["red", "boat", "river", "sings"], 3)),
                    cepstra=random.normal(signal * skill, 1, (6, 13)).astype(np.float16),
                )
            )
    return examples


def test_a_real_relation_is_learnt_and_noise_is_not():
    assert cross_validate(synthetic(), shipped_method)["fluency"].r > 0.9
    assert cross_validate(synthetic(signal=0), shipped_method)["fluency"].r < 0.2


def test_neither_age_group_is_marked_down():
    errors = cross_validate(synthetic(60, child_bonus=2), shipped_method)["fluency"].mean_error
    assert max(abs(errors["children"]), abs(errors["adults"])) < 0.05


def test_ages_change_nothing_while_either_group_is_small():
    examples = synthetic(2 * MIN_GROUP_SPEAKERS - 1, 2, child_bonus=2)
    ageless = [replace(e, rating=replace(e.rating, child=None)) for e in examples]
    assert shipped_method(examples, examples) == pytest.approx(shipped_method(ageless, examples))


def test_each_rated_recording_is_tested_once_and_never_with_its_speaker_known():
    rated = synthetic(7, 2)
    tested = []

    def method(known, unseen):
        assert not {e.rating.speaker for e in known} & {e.rating.speaker for e in unseen}
        tested.extend(unseen)
        return scores_of(unseen)

    figures = cross_validate([*rated, *(replace(e, joined=True) for e in rated)], method)
    assert sorted(map(id, tested)) == sorted(map(id, rated))
    assert figures["fluency"].exact == 1


def test_agreement_by_hand():
    groups = {"first": np.array([True, False, False, False]), "empty": np.zeros(4, bool)}
    figures = agreement(np.array([5.4, 4.4, 7.6, 8.0]), np.array([4.0, 4, 6, 6]), groups)
    assert (figures.exact, figures.adjacent, figures.mean_error) == (0.25, 0.5, {"first": 1.4})
    assert figures.rmse == pytest.approx(np.sqrt(8.68 / 4), abs=0.001)
    assert agreement(np.ones(3), np.arange(3.0), {}).r is None


def test_weights_come_back_as_written_and_damage_is_named(tmp_path):
    examples = synthetic(6, 3)
    regression, evidence = learn(examples), stacked([e.evidence for e in examples])
    with pytest.raises(BadInput, match="no oral scorer here"):
        read_weights(tmp_path)
    write_weights(regression, tmp_path)
    expected = regression.predict(evidence)
    assert read_weights(tmp_path).predict(evidence) == pytest.approx(expected, abs=1e-3)
    file = tmp_path / WEIGHTS_FILE
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(BadInput, match="damaged"):
        read_weights(tmp_path)


@pytest.mark.parametrize("name", RIVALS)
def test_each_compared_method_learns(name):
    examples = synthetic(10, 6)
    predicted = RIVALS[name](examples[:42], examples[42:])
    assert np.corrcoef(predicted[:, 0], scores_of(examples[42:])[:, 0])[0, 1] > 0.7


def test_the_published_network_ignores_padding():
    torch.manual_seed(0)
    network = Network(torch.nn.GRU, 3, 35, DIMENSIONS).eval()
    frames, words = torch.randn(1, 9, 39), torch.randn(1, 5, DIMENSIONS)
    padded = Batch(frames, torch.tensor([6]), torch.randn(1, 35), words, torch.tensor([2]))
    bare = padded._replace(frames=frames[:, :6], words=words[:, :2])
    assert network(padded).shape == (1, 3, 11)
    assert torch.allclose(network(padded), network(bare), atol=1e-5)


def test_word_vectors_drop_stop_words_and_stop_at_256():
    vectors = WordVectors(["The red boat.", "A river sings"])
    assert vectors.of("the Boat and the zebra").norm(dim=1).tolist() == pytest.approx([1, 0])
    assert vectors.of("boat " * 300).shape == (256, DIMENSIONS)
    assert WordVectors(["the"]).of("").shape == (1, DIMENSIONS)


def test_the_published_network_keeps_off_a_gpu_that_the_setting_forbids(monkeypatch):
    monkeypatch.setattr("grading.runtime.device.has_gpu", lambda: True)
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setenv("CIES_DEVICE", "auto")
    assert training_device().type == "cuda"
    monkeypatch.setenv("CIES_DEVICE", "cpu")
    assert training_device().type == "cpu"
