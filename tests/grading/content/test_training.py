"""The judge's graph against the published network, its training, and its measuring."""

import json
from argparse import ArgumentParser
from random import Random

import numpy as np
import pytest

from grading import BadInput
from grading.commands import add_commands
from grading.content.judge import ADAPTER_FILE, SHIPPED
from grading.content.models.entailment import LABELS, Entailment, pair_tokens
from grading.content.models.files import download
from grading.content.training import recipe
from grading.content.training.corpus import LabelledPair, synthetic_topics
from grading.runtime.pretrained import JUDGE_MODEL

PAIRS = [
    LabelledPair("Plants release oxygen.", "Green leaves give off oxygen.", "covered"),
    LabelledPair("Plants release oxygen.", "植物从来不产生氧气。", "contradicted"),
    # Long enough for the positions that share a bucket.
    LabelledPair("Plants release oxygen.", "The trains were late again today. " * 20, "missing"),
]


def cies(*arguments):
    parser = ArgumentParser()
    add_commands(parser.add_subparsers())
    options = parser.parse_args(map(str, arguments))
    return options.run(options)


def test_a_sheet_of_pairs_is_measured(tmp_path, capsys):
    rows = [f"{pair.point},{pair.text},{pair.label}" for pair in PAIRS]
    (tmp_path / "pairs.csv").write_text("\n".join(["point,text,label", *rows]), "utf-8")
    assert cies("content", "measure", tmp_path / "pairs.csv", "--json") == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["pairs"], figures["auc"], figures["right"]) == (3, 1.0, 1.0)
    assert figures["statuses"]["contradicted"]["contradicted"] == 1


@pytest.mark.parametrize(
    ("row", "cause"), [("a,b,perhaps", "Row 2: the label"), ("a,,1", "no text"), ("", "no pairs")]
)
def test_a_faulty_sheet_is_refused_by_its_row(tmp_path, row, cause):
    (tmp_path / "pairs.csv").write_text(f"point,text,label\n{row}\n")
    with pytest.raises(BadInput, match=cause):
        cies("content", "measure", tmp_path / "pairs.csv")


def test_each_synthetic_claim_is_whole_in_both_languages():
    claims = [claim for topic in synthetic_topics() for claim in topic.claims]
    assert len(claims) == 80
    assert all(set(claim) == {"point", *LABELS} for claim in claims)
    assert all(len(texts) == 2 for claim in claims for texts in claim.values())


def test_no_held_out_topic_is_trained_on(shared):
    sets = recipe.read_sets(shared / "data/content")
    held = {pair.topic for pairs in recipe.held_out(sets).values() for pair in pairs}
    assert len(held) == 24 + 4 + 5
    assert held.isdisjoint(pair.topic for pair in recipe.drawn(sets, Random(0)))


@pytest.mark.slow
def test_the_trained_network_is_the_published_one_and_the_graph_is_the_trained_one():
    import torch
    from safetensors.torch import load_file
    from transformers import AutoModelForSequenceClassification, PreTrainedTokenizerFast

    from grading.content.training.network import AdaptedJudge
    from grading.runtime.threads import torch_threads

    source = download(JUDGE_MODEL)
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(source / "tokenizer.json"))
    tokens = [pair_tokens(pair.text, pair.point) for pair in PAIRS]
    assert tokens == [tokenizer(pair.text.strip(), pair.point).input_ids for pair in PAIRS]
    published = AutoModelForSequenceClassification.from_pretrained(source, dtype=torch.float32)
    network, graph = AdaptedJudge(torch.float32), Entailment(SHIPPED / ADAPTER_FILE)
    with torch.no_grad(), torch_threads():
        expected = torch.cat([published(torch.tensor([each])).logits for each in tokens])
        np.testing.assert_allclose(network.logits(tokens), expected, atol=0.01)
        network.adapter = load_file(SHIPPED / ADAPTER_FILE)
        rounded = [graph.logits(pair.text, pair.point) for pair in PAIRS]
        np.testing.assert_allclose(rounded, network.logits(tokens), atol=0.6)


@pytest.mark.slow
def test_the_command_trains_a_judge_that_can_be_measured(shared, tmp_path, monkeypatch, capsys):
    from grading.runtime.model_cache import cache_folder

    # Its graph must not stay in the real cache.
    (models := tmp_path / "models").mkdir()
    for folder in filter(lambda each: each.is_dir(), cache_folder().iterdir()):
        (models / folder.name).symlink_to(folder)
    monkeypatch.setenv("CIES_MODELS", str(models))
    monkeypatch.setattr(recipe, "COUNTS", {"beetle": 8})
    monkeypatch.setattr(recipe, "held_out", lambda sets: {"three": PAIRS})
    assert cies("content", "train", shared / "data/content", "--out", tmp_path, "--json") == 0
    assert json.loads(capsys.readouterr().out)["held_out"]["three"]["auc"] == 1
    from safetensors.numpy import load_file

    adapter = load_file(tmp_path / ADAPTER_FILE)
    assert adapter.keys() == load_file(SHIPPED / ADAPTER_FILE).keys()
    assert all(weights.any() for weights in adapter.values())
