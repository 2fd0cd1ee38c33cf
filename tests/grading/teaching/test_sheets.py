import csv
import io
import zipfile

import numpy as np
import pytest
from openpyxl import Workbook

from grading.errors import BadInput
from grading.tables.sheets import read_sheet
from grading.teaching.table import read_ratings
from grading.teaching.training_sheet import read_training_sheet
from tests.grading.teaching.surveys import COLUMNS, as_text, survey

CLEAN = "Course,Clarity,Pace\nOptics,0.7,1\nAlgebra,0.1,0.5\n"
RATINGS, OVERALL = survey(60)


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
        return tmp_path / "sheet.csv"

    return saved


def read(path):
    return read_ratings(path, ["Clarity", "Pace"], (0.1, 1)).values.tolist()


def workbook(path, **tabs):
    book = Workbook()
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(path)
    return path


def edited(row, column, cell):
    """The survey with one cell typed over; `row` counts as a spreadsheet does."""
    table = list(csv.reader(io.StringIO(as_text(RATINGS, OVERALL))))
    table[row - 1][table[0].index(column)] = cell
    return "\n".join(",".join(cells) for cells in table)


def with_column(name, cells):
    lines = as_text(RATINGS, OVERALL).splitlines()
    return "\n".join(f"{cell},{line}" for cell, line in zip([name, *cells], lines, strict=True))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        ("Spring 2026;;\n\n" + CLEAN.replace(",", ";").replace(".", ",") + ";;\n", "cp1252"),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n\r\n"), "utf-16"),
        (CLEAN.replace("0.7", '"0,70"'), "utf-8"),
        (CLEAN.replace("0.7", "\uff10\uff0e\uff17"), "utf-8"),
        (CLEAN.replace("0.7", "70%"), "utf-8"),
        (CLEAN + "Average,0.4,0.75\nTotal:,0.8,1.5\n", "utf-8"),
        ("PACE,Overall, clarity \n1,,.7\n0.5,x,0.1\n", "utf-8"),
    ],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(saved, text, encoding):
    assert read(saved(text, encoding)) == [[0.7, 1], [0.1, 0.5]]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("Éloïse,Peña,Jääskeläinen,Conceição", "cp1252"),
        ("Jääskeläinen,欧阳娜娜,Иванова", "utf-8"),
        ("张伟,陈静,刘洋,王玥,欧阳娜娜", "gbk"),
        ("Анна,Олег Петров,Иванова", "cp1251"),
        ("Dvořák,Jiří,Kučera,Łukasz Wałęsa", "cp1250"),
    ],
)
def test_the_names_in_a_short_sheet_keep_their_letters(saved, names, encoding):
    rows = "".join(f"{name};0,7;1\n" for name in names.split(","))
    sheet = read_sheet(saved(f"teacher;Clarity;Pace\n{rows}", encoding), ["teacher"])
    assert [row.cells[0] for row in sheet.rows] == names.split(",")


def test_a_last_row_that_a_rater_called_average_is_kept(saved):
    assert len(read(saved(CLEAN.replace("Optics", "Average").replace("Algebra", "Average")))) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Title\n" + CLEAN.replace("Pace", "Speed"), "the column Pace. Row 2 names the others"),
        ("Title\n\n" + CLEAN.replace("0.5", "x"), "Row 5, column Pace: 'x' is not"),
        (CLEAN.replace("0.1", "7"), "Row 3, column Clarity: 7 is outside the scale of 0.1 to 1"),
        (CLEAN.replace("0.7", "inf"), "Row 2, column Clarity: 'inf' is not a number"),
        (CLEAN.replace("0.7", "Poor"), "Column Clarity needs plain numbers from 0.1 to 1"),
        (CLEAN.replace("0.7", "0,7"), "Row 2 has more cells than the header"),
        ("Clarity,Pace\n", "no ratings below the header"),
    ],
)
def test_a_fault_is_named_with_its_row_and_column(saved, text, cause):
    with pytest.raises(BadInput, match=cause):
        read(saved(text))


def test_a_workbook_is_read_from_the_tab_that_has_the_columns(tmp_path):
    rows = [["Spring"], [], [None, "Clarity", "Pace"], [None, 0.7, 1, "note"], [], [1, "0,1", 0.5]]
    path = workbook(tmp_path / "upload", Notes=[["Read me"]], Ratings=rows)
    assert read(path) == [[0.7, 1], [0.1, 0.5]]
    with pytest.raises(BadInput, match="Row 7, column Pace: 'x' is not"):
        read(workbook(path, Ratings=[*rows, [None, 1, "x"]]))
    with pytest.raises(BadInput, match="'Spring' and 'Autumn' both have these columns"):
        read(workbook(path, Spring=rows, Autumn=rows))


def test_a_broken_workbook_and_another_kind_of_zip_are_refused(tmp_path):
    path = workbook(tmp_path / "book.xlsx", Ratings=[["Clarity", "Pace"], [1, 1]])
    path.write_bytes(path.read_bytes()[:-200])
    with zipfile.ZipFile(tmp_path / "notes.zip", "w") as other:
        other.writestr("notes.txt", "Clarity,Pace")
    for each in path, tmp_path / "notes.zip":
        with pytest.raises(BadInput, match="not a sound xlsx"):
            read(each)


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("Pace", "4x", "Row 9, column Pace: '4x' is not a number"),
        ("Pace", "55", "Row 9, column Pace: 55 is outside the scale of 1 to 5"),
        ("Pace", "9", "Row 9, column Pace: 9 is outside the scale of 1 to 5"),
        ("Pace", "0", "Row 9, column Pace: 0 is outside the scale of 1 to 5"),
        ("Overall", "9", "Row 9, column Overall: 9 is outside the scale of 1 to 5"),
    ],
)
def test_one_bad_cell_stops_the_fit_and_drops_no_column(saved, column, cell, cause):
    with pytest.raises(BadInput, match=cause):
        read_training_sheet(saved(edited(9, column, cell)), "overall")


def test_a_stated_scale_admits_a_rare_rating(saved):
    sheet = read_training_sheet(saved(edited(9, "Overall", "0")), "overall", scale=(0, 5))
    assert sheet.overall.min() == 0
    assert (sheet.scales == (0, 5)).all()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("", range(60)),
        ("Matrikel", np.random.default_rng(0).permutation(60) + 20_260_000),
        ("teacher_id", np.resize([1, 2, 3], 60)),
        ("Class", np.resize(range(101, 114), 60)),
        ("Name", ["Li"] * 60),
    ],
)
def test_a_column_that_is_no_rating_is_left_out_with_a_notice(saved, name, cells):
    sheet = read_training_sheet(saved(with_column(name, cells)), "Overall")
    assert sheet.columns == sorted(COLUMNS)
    assert [notice.split(":")[0] for notice in sheet.notices] == [f"Left out column {name or 1}"]


def test_a_column_on_another_scale_is_used_with_a_notice_unless_left_out(saved):
    path = saved(with_column("Hours", np.resize([16, 32, 48], 60)))
    sheet = read_training_sheet(path, "Overall")
    assert "Hours" in sheet.columns
    assert sheet.notices == ["Column Hours is used, though it is not on the others' scale."]
    assert read_training_sheet(path, "Overall", leave_out=["hours"]).columns == sorted(COLUMNS)


@pytest.mark.parametrize("factor", [1, 20])
def test_a_measured_target_may_pass_the_end_of_a_scale(saved, factor):
    marks = factor * (RATINGS.mean(axis=1) + np.random.default_rng(0).normal(0, 0.05, 60))
    marks[0] = factor * 5.1
    assert read_training_sheet(saved(as_text(RATINGS, marks)), "Overall").overall[0] == marks[0]


def test_the_order_of_the_columns_changes_nothing(saved):
    text = as_text(RATINGS, OVERALL)
    mirrored = "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines())
    one, other = (read_training_sheet(saved(each), "Overall") for each in (text, mirrored))
    np.testing.assert_equal(vars(one), vars(other))


@pytest.mark.parametrize("cell", ["", "N/A", "n.a.", "-", "#N/A", "不适用", "(跳过)"])
def test_a_missing_rating_is_a_gap_and_a_missing_target_leaves_its_row_out(saved, cell):
    sheet = read_training_sheet(saved(edited(9, "Pace", cell)), "Overall")
    assert np.argwhere(np.isnan(sheet.ratings)).tolist() == [[7, sheet.columns.index("Pace")]]
    assert sheet.notices == ["Column Pace has no rating in 1 of 60 rows, first in row 9."]
    sheet = read_training_sheet(saved(edited(9, "Overall", cell)), "Overall")
    [notice] = sheet.notices
    assert (len(sheet.overall), notice[:5], notice[-18:]) == (59, "Row 9", "It has no Overall.")


@pytest.mark.parametrize(
    "words",
    [
        "Strongly Disagree,disagree,Neither agree nor disagree,Agree,STRONGLY AGREE",
        "非常不满意,不满意,一般,满意,非常满意",
        "Poor,Weak,Average,Good,Excellent",
        "1 - Not at all,2,3,4,Very much (5)",
    ],
)
def test_ratings_in_words_read_like_their_numbers(saved, words):
    text = as_text(RATINGS, OVERALL)
    clean = read_training_sheet(saved(text), "Overall")
    worded = text.translate(dict(zip(b"12345", words.split(","), strict=True)))
    np.testing.assert_equal(vars(read_training_sheet(saved(worded), "Overall")), vars(clean))


@pytest.mark.parametrize("rows_of_headings", [1, 2, 3])
def test_a_survey_tools_own_rows_and_columns_are_left_out_and_named(saved, rows_of_headings):
    header, *lines = as_text(RATINGS, OVERALL).splitlines()
    top = [
        f"Progress,Duration (in seconds),{header}",
        "Progress,Duration (in seconds)" + ",How do you rate this?" * 5,
        ",".join(['"{""ImportId"":""QID1""}"'] * 7),
    ]
    rows = [f"100,{60 + at % 5},{line}" for at, line in enumerate(lines)]
    sheet = read_training_sheet(saved("\n".join(top[:rows_of_headings] + rows)), "Overall")
    assert (sheet.columns, len(sheet.overall)) == (sorted(COLUMNS), 60)
    assert sum("survey tool" in notice for notice in sheet.notices) == 1 + rows_of_headings


@pytest.mark.parametrize(
    ("real", "others"),
    [
        (["0,1", "4,1", "16,1"], ["1,1", "2,1", "8,1", "17,1", "0,0"]),
        (
            ["IP Address,True", "Imported,TRUE", "Offline,True"],
            ["Survey Preview,True", "Survey Test,True", "Spam,True", "IP Address,FALSE"],
        ),
    ],
)
def test_previews_and_unfinished_responses_are_left_out_and_named(saved, real, others):
    header, *lines = as_text(RATINGS, OVERALL).splitlines()
    rows = [f"R_1,{real[at % 3]},{line}" for at, line in enumerate(lines)]
    rows += [f"R_2,{marks},{lines[0]}" for marks in others]
    text = "\n".join([f"ResponseId,Status,Finished,{header}", *rows])
    sheet = read_training_sheet(saved(text), "Overall")
    np.testing.assert_equal(sheet.overall, OVERALL)
    assert sum("a test or spam" in notice for notice in sheet.notices) == len(others) - 1
    assert sum("unfinished" in notice for notice in sheet.notices) == 1


def test_progress_is_a_rating_where_no_survey_tool_wrote_the_sheet(saved):
    path = saved(with_column("Progress", np.resize([1, 3, 5], 60)))
    assert "Progress" in read_training_sheet(path, "Overall").columns
