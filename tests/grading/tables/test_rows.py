"""Which rows of a sheet are read, and which are left out and named."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.errors import BadInput
from grading.tables.sheets import ABOVE, SUMS_UP, read_sheet


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheets") / "sheet.csv"

    def read(text, *required):
        path.write_text(text, "utf-8")
        return read_sheet(path, required)

    return read


@pytest.mark.parametrize(
    "rows",
    [
        ["Total,2,"],
        ["Mean,3.5,3", "Std. Dev.,0.7,#DIV/0!", "Min,3,3", "Max,4,3"],
        ["Physics,Average,3"],
        ["Class average:,3.5,3"],
        ["合计,2人,"],
        ["共 2 人,,"],
    ],
)
@pytest.mark.parametrize("after", [[], ["Cy,5,5"]])
def test_summary_rows_are_left_out_and_named_wherever_they_stand(read, rows, after):
    sheet = read("\n".join(["who,a,b", "Al,3,3", "Bo,4,3", *rows, *after]), "who")
    assert sheet.cells(0) == ["Al", "Bo", "Cy"][: 2 + len(after)]
    assert [(row.number, row.cause) for row in sheet.left_out] == [
        (4 + at, SUMS_UP) for at in range(len(rows))
    ]


@pytest.mark.parametrize(
    "row", ["Max,3,3", "Mean,Sokha,sokha@example.edu", "Sum,20240017,", "Al,Average,", "Average,3,"]
)
def test_a_person_or_an_answer_is_no_summary(read, row):
    assert len(read(f"who,a,b\nGood,3,3\n{row}", "who").rows) == 2


def test_a_row_above_the_header_is_named_and_a_title_is_not(read):
    sheet = read("Spring\nAl,3\nwho,a\nBo,4", "who")
    assert [(row.number, row.text, row.cause) for row in sheet.left_out] == [(2, "Al, 3", ABOVE)]


@pytest.mark.parametrize(
    "text",
    [
        "id,who,id,who\n1,Al,3,Cy\n2,Bo,,",
        "id,who,,ID,Who\n1,Al,,3,Cy\n2,Bo",
        "No.,id,who,id,who,Notes\n9,1,Al,3,Cy,late\n9,2,Bo",
        "id,who,id,who,id,who\n1,Al,2,Bo,3,Cy",
    ],
)
def test_blocks_side_by_side_are_read_one_after_the_other(read, text):
    sheet = read(text, "id", "who")
    assert sheet.cells(sheet.column("id")) == ["1", "2", "3"]
    assert sheet.cells(sheet.column("who")) == ["Al", "Bo", "Cy"]


def test_a_second_column_of_one_name_blocks_only_if_it_says_something_else(read):
    for row in ("Al,,3", "Al,3,3"):
        sheet = read(f"who,a,a\n{row}", "who", "a")
        assert sheet.cells(sheet.column("a")) == ["3"]
    with pytest.raises(BadInput, match="two columns named a"):
        read("who,a,a\nAl,3,4", "who", "a")


CELLS = st.sampled_from(["", "", "3", "Al", "Total", "Max", "Average", "Good", "-", "a@b.cd"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=8))
def test_each_row_is_read_or_named(read, rows):
    sheet = read("\n".join(map(",".join, [("who", "x", "y"), *rows])), "who")
    numbers = sorted(row.number for row in (*sheet.rows, *sheet.left_out))
    assert numbers == [number for number, row in enumerate(rows, 2) if any(row)]
