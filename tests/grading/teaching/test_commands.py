import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from cies_app.standalone.cli import main
from tests.grading.teaching.surveys import as_text, survey

FIT = "fit", "past.csv", "--target", "overall", "--budget", "12"


@pytest.fixture
def cies(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "past.csv").write_text(as_text(*survey(120)))

    def cies(*arguments):
        return main(["teaching", *arguments]), *capsys.readouterr()

    return cies


def test_a_messy_sheet_gives_the_clean_sheets_model_and_scores(cies, tmp_path):
    ratings, overall = survey(120)
    clean = as_text(ratings / 5, overall)
    messy = "Teaching, spring;;\n\n" + clean.replace(",", ";").replace(".", ",").upper()
    answers = []
    for text in clean, messy.replace("\n", "\r\n;;;;\r\n"):
        (tmp_path / "past.csv").write_text(text)
        card = json.loads(cies(*FIT, "--out", "model", "--json")[1])
        status, out, _ = cies("predict", "past.csv", "--model", "model", "--json")
        assert (status, card["rows"]) == (0, 120)
        answers.append(json.loads(out))
    assert answers[0] == answers[1]
    assert np.corrcoef(answers[0]["scores"], overall)[0, 1] > 0.9
    assert set(map(str, answers[0]["grades"])) == set("12345")


def test_people_read_the_card_and_the_scores_by_row(cies, tmp_path):
    card = cies(*FIT, "--out", "model")[1]
    assert all(part in card for part in ("ridge", "CS-ELM", "90% intervals", "5 from 4.5"))
    (tmp_path / "new.csv").write_text("New\npace,Name,fairness,feedback,clarity\n5,Li,5,5,5\n")
    row, *_, grade = cies("predict", "new.csv", "--model", "model")[1].splitlines()[1].split()
    assert (row, grade) == ("3", "5")
    (tmp_path / "new.csv").write_text("pace,fairness,feedback,clarity\n5,6,5,5\n")
    assert cies("predict", "new.csv", "--model", "model", "--json") == (
        2,
        "",
        "cies: new.csv: Row 2, column Fairness: 6 is outside the scale of 1 to 5.\n",
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("fit", "none.csv", "--target", "x", "--out", "m"), "none.csv: No such file"),
        (("fit", "few.csv", "--target", "overall", "--out", "m"), "few.csv: A model needs 50"),
        (("compare", "few.csv", "--target", "overall"), "few.csv: A comparison needs 100"),
        ((*FIT, "--out", "past.csv"), "past.csv: Cannot write into this folder"),
        ((*FIT, "--out", "m", "--levels", "1", "2"), "past.csv: The levels must be 5"),
        (("predict", "past.csv", "--model", "."), ".: There is no model here"),
        (("predict", "past.csv", "--model", "few.csv"), "few.csv: This is not a model"),
    ],
)
def test_bad_input_gets_one_line(cies, tmp_path, arguments, cause):
    (tmp_path / "few.csv").write_text(as_text(*survey(30)))
    status, out, err = cies(*arguments, "--json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"cies: {cause}")


def test_compare_gives_each_search_one_budget_and_draws_it(cies, tmp_path):
    arguments = "compare", *FIT[1:], "--seeds", "2"
    report = json.loads(cies(*arguments, "--out", "plots", "--json")[1])
    assert [trial["hidden"] for trial in report["sweep"]][:3] == [10, 30, 50]
    assert len(report["activations"]) == 5
    assert [len(curve) for curve in report["convergence"].values()] == [12] * 4
    assert len({curve[0] for curve in report["convergence"].values()}) == 1
    plot = ElementTree.parse(tmp_path / "plots/convergence.svg")
    assert len(plot.findall("{*}polyline")) == 4
    text = cies(*arguments)[1]
    assert all(f"{row['all_rows']['rmse']:.3f}" in text for row in report["results"])


def test_the_commands_load_no_numerics_until_one_runs():
    code = "import sys, grading.commands; print({'scipy', 'sklearn', 'openpyxl'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_an_unusual_value_of_a_measured_column_is_scored_with_a_notice(cies, tmp_path):
    header, *lines = as_text(*survey(120)).splitlines()
    sized = [f"{line},{20 + 10 * (at % 7)}" for at, line in enumerate(lines)]
    (tmp_path / "past.csv").write_text("\n".join([f"{header},Size", *sized]))
    cies(*FIT, "--out", "model")

    def predict(*rows):
        (tmp_path / "new.csv").write_text("\n".join(["pace,fairness,feedback,clarity,size", *rows]))
        return cies("predict", "new.csv", "--model", "model", "--json")

    status, out, notice = predict("5,1,1,5,100", "5,1,1,5,240")
    scores = json.loads(out)["scores"]
    assert (status, scores[0]) == (0, pytest.approx(scores[1]))
    assert notice.startswith("Row 3, column Size: 240 is outside")
    assert predict("5,1,1,5,2400")[0] == 2


def test_missing_ratings_stop_neither_the_fit_nor_a_prediction(cies, tmp_path):
    (tmp_path / "past.csv").write_text(as_text(*survey(120)) + "N/A,4,,4,4\n")
    assert json.loads(cies(*FIT, "--out", "model", "--json")[1])["rows"] == 121
    new = "Who,Clarity,Pace,Feedback,Fairness\nAl,5,N/A,5,\nBo,,,,\nMean,5,,5,\n"
    (tmp_path / "new.csv").write_text(new)
    status, out, err = cies("predict", "new.csv", "--model", "model", "--json")
    assert (status, json.loads(out)["grades"]) == (0, [5, None])
    assert err.startswith("Row 4 (Mean, 5, 5) is not used.")
    assert cies("predict", "new.csv", "--model", "model")[1].endswith("3 no ratings\n")


@pytest.mark.parametrize("name", ["mean_median", "qualtrics", "words", "percent"])
def test_known_sheets_give_sixty_rows_of_four_ratings(cies, shared, name):
    table = str(shared / f"faults/sheets/ratings_{name}.csv")
    card = json.loads(cies("fit", table, *FIT[2:], "--out", "model", "--json")[1])
    assert (card["rows"], card["columns"]) == (60, ["Clarity", "Feedback", "Interest", "Pace"])
    assert len(json.loads(cies("predict", table, "--model", "model", "--json")[1])["scores"]) == 60
