import csv
import json
import shutil
from argparse import ArgumentParser

import pytest

from grading.commands import add_commands
from grading.errors import BadInput
from grading.oral.scorer import load_scorer
from grading.oral.weights import SHIPPED


def cies(*words):
    parser = ArgumentParser()
    add_commands(parser.add_subparsers())
    arguments = parser.parse_args(map(str, words))
    return arguments.run(arguments)


@pytest.fixture
def sheet(shared, tmp_path):
    """Real sentences of six speakers, with the experts' prosody as a school's marks."""
    with (shared / "data/speech/labels.csv").open() as file:
        public = list(csv.DictReader(file))
    lines = ["file,speaker,expressiveness", "broken.ogg,0001,5"]
    (tmp_path / "broken.ogg").write_text("not a recording")
    for row in [public[1], *public[::420]]:
        copy = shutil.copy(shared / "data/speech" / row["file"], tmp_path)
        lines.append(f"{copy},{row['speaker']},{row['prosodic']}")
    (tmp_path / "scores.csv").write_text("\n".join(lines))
    return tmp_path / "scores.csv"


def speakers(sheet):
    return [line.split(",")[1] for line in sheet.read_text().splitlines()[1:]]


def test_a_school_trains_one_score_and_keeps_the_others(sheet, tmp_path, capsys):
    out = tmp_path / "scorer"
    options = "--out", out, "--leave-out", speakers(sheet)[-1], "--json"
    assert cies("oral", "train", sheet, *options) == 0
    card = json.loads(capsys.readouterr().out)
    assert (card["recordings"], card["speakers"]) == (6, 5)
    assert [each["file"] for each in card["left_out"]] == [str(tmp_path / "broken.ogg")]
    assert list(card["agreement"]["CIES"]) == ["expressiveness"]
    assert load_scorer().trained == {"fluency", "rhythm", "pronunciation"}
    assert load_scorer(out).trained == load_scorer().trained | {"expressiveness"}


def test_too_few_speakers_and_an_unwritable_folder_are_refused(sheet, tmp_path):
    with pytest.raises(BadInput, match="needs 5 speakers"):
        cies("oral", "train", sheet, "--out", tmp_path, "--leave-out", *speakers(sheet)[-2:])
    with pytest.raises(BadInput, match="cannot be written"):
        cies("oral", "train", sheet, "--out", sheet / "under-a-file")


def test_more_recordings_than_the_fit_can_hold_are_refused(sheet, tmp_path, monkeypatch):
    monkeypatch.setattr("grading.oral.training.MAX_RECORDINGS", 5)
    with pytest.raises(BadInput, match="at most 5 recordings"):
        cies("oral", "train", sheet, "--out", tmp_path)


def test_the_shipped_scorer_beat_each_method_that_it_was_compared_with():
    rivals = json.loads((SHIPPED / "card.json").read_text())["agreement"]
    own = rivals.pop("CIES")
    assert "GRU, speech and text (published)" in rivals
    assert all(own[score]["r"] > rival[score]["r"] for rival in rivals.values() for score in own)
