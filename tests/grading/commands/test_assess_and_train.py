import json
import subprocess
import sys

import pytest

from tests.recordings import ffmpeg

CONTRACT = {"file", "verdict", "basis", "probability", "reasons", "media", "problems"}
CONTRACT |= {"measures", "oral", "transcript", "timings"}


def cies(*arguments, cwd=None):
    command = [sys.executable, "-m", "cies_app.standalone", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd)


def test_assess_prints_a_line_for_each_file_and_goes_on_past_a_refused_one(talk, tmp_path):
    (tmp_path / "notes.mp4").write_text("The video will follow.")
    run = cies("assess", "notes.mp4", talk, "--json", cwd=tmp_path)
    refused, assessed = map(json.loads, run.stdout.splitlines())
    assert run.returncode == 2
    assert run.stderr.splitlines() == [f"notes.mp4: {refused['error']}"]
    assert set(refused) == {"file", "error"}
    assert set(assessed) >= CONTRACT
    assert (assessed["file"], assessed["verdict"]) == (str(talk), "qualified")
    assert assessed["timings"]["total"] > 0


def test_the_report_shows_a_name_with_markup_as_text(talk, tmp_path):
    ffmpeg("-i", talk, "-t", 2, "-an", "-c", "copy", tmp_path / "[red]a.mp4")
    run = cies("assess", "[red]a.mp4", cwd=tmp_path)
    assert run.returncode == 0
    assert run.stdout.startswith("[red]a.mp4 (0:02): cannot assess")
    assert "no sound" in run.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ("assess", "a.mp4", "--model", "absent"),
        ("train", "absent", "--out", "model"),
        ("train", "absent", "--compare", "--lowest-pass", "C"),
    ],
)
def test_bad_input_gets_one_line_that_names_it(arguments, tmp_path):
    run = cies(*arguments, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    (line,) = run.stderr.splitlines()
    assert "absent: " in line


def test_a_model_trained_on_a_composed_class_grades_students_it_has_not_seen(shared, tmp_path):
    compose = [sys.executable, shared / "bench/make_class.py", tmp_path, "--students", "24"]
    subprocess.run([*compose, "--seed", "7"], check=True)
    sheet = tmp_path / "labels.csv"
    sheet.write_text(sheet.read_text().replace("unqualified", "F").replace("qualified", "P"))
    scale = "--best-to-worst", "P,F", "--lowest-pass", "P"
    run = cies("train", sheet, "--out", "model", *scale, "--json", cwd=tmp_path)
    figures = json.loads(run.stdout)
    assert (figures["videos"], figures["students"], figures["left_out"]) == (24, 24, [])
    assert figures["balanced_accuracy"] >= 0.82

    video = next(tmp_path.glob("*.mp4"))
    line = json.loads(cies("assess", video, "--model", tmp_path / "model", "--json").stdout)
    assert (line["basis"], line["model_version"]) == ("model", figures["version"])
    assert (line["verdict"] == "qualified") == (line["probability"] >= 0.5)
    assert line["levels"]["grade"]["name"] == "FP"[line["verdict"] == "qualified"]
