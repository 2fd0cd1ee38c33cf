"""`cies train --points`, on talks in a synthetic voice."""

import json
import shutil
import subprocess

import pytest

from grading import Criteria, load_model
from grading.commands.point_files import read_points
from grading.findings import Finding
from tests.grading.commands.test_assess_and_train import cies
from tests.recordings import require
from tests.synthetic_features import features

POINT = "A small crack grows with each load until the part breaks."
TALKS = {
    "qualified": "Today I will talk about why metal fails. Each time that you load the part, a "
    "small crack grows a little longer. In the end the crack is so long that the part breaks.",
    "unqualified": "Today I will talk about how to cook rice. Each time that you wash the rice, "
    "the water runs a little clearer. In the end you boil it in a pot until it is soft.",
}


def test_a_missing_file_of_points_is_refused_before_any_analysis(tmp_path):
    run = cies("train", "labels.csv", "--out", "model", "--points", "points.txt", cwd=tmp_path)
    (line,) = run.stderr.splitlines()
    assert (run.returncode, "points.txt" in line) == (2, True)


@pytest.mark.slow
def test_a_model_trained_with_points_favours_a_talk_that_makes_them(tmp_path):
    require(shutil.which("espeak-ng"), "espeak-ng")
    rows = ["file,student,label"]
    for label, text in TALKS.items():
        for pace in (130, 135, 140, 145):
            speak = ["espeak-ng", "-v", "en-us", "-s", str(pace), "-w", f"{label}{pace}.wav", text]
            subprocess.run(speak, check=True, cwd=tmp_path)
            rows.append(f"{label}{pace}.wav,{label}{pace},{label}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    (points := tmp_path / "points.txt").write_text(POINT)

    run = cies("train", "labels.csv", "--out", "model", "--points", points, "--json", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    card = json.loads(run.stdout)
    assert (card["videos"], "points_made" in card["signals"]) == (8, True)

    model, task = load_model(tmp_path / "model"), Criteria(points=read_points(str(points)))
    made, missed = (
        model.predict(features(10), task, [Finding(POINT, status, chance)]).probability
        for status, chance in (("covered", 0.95), ("missing", 0.05))
    )
    assert made > missed
