"""Small files that stand for huge tables."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from grading.errors import BadInput
from grading.tables.readings import MAX_BYTES, MAX_COLUMNS, readings_of
from grading.tables.sheets import read_sheet

NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
STRINGS = (
    '<Override PartName="/xl/sharedStrings.xml" ContentType="application/vnd.openxmlformats-'
    'officedocument.spreadsheetml.sharedStrings+xml"/></Types>'
)
TOP = '<row><c t="s"><v>0</v></c></row><row><c><v>7</v></c></row>'


@pytest.fixture
def workbook(tmp_path):
    def workbook(rows="", after="", text=""):
        Workbook().save(blank := io.BytesIO())
        with ZipFile(blank) as source:
            parts = {name: source.read(name).decode() for name in source.namelist()}
        parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", STRINGS)
        parts["xl/sharedStrings.xml"] = (
            f"<sst {NAMESPACE}><si><t>student</t></si><si><t>{text}</t></si></sst>"
        )
        parts["xl/worksheets/sheet1.xml"] = (
            f"<worksheet {NAMESPACE}><sheetData>{TOP}{rows}</sheetData>{after}</worksheet>"
        )
        with ZipFile(path := tmp_path / "sheet.xlsx", "w", ZIP_DEFLATED) as packed:
            for name, content in parts.items():
                packed.writestr(name, content)
        return path

    return workbook


HUGE = {
    "far column": lambda: {"rows": "".join(f'<row><c r="XFD{n}"/></row>' for n in range(3, 8003))},
    "far row": lambda: {"rows": '<row r="4000000"><c><v>1</v></c></row>'},
    "repeated text": lambda: {
        "rows": '<row><c t="s"><v>1</v></c></row>' * 900,
        "text": "x" * 32000,
    },
    "long text": lambda: {"text": "x" * MAX_BYTES},
}


@pytest.mark.parametrize("way", HUGE)
def test_a_workbook_that_is_huge_when_written_out_is_refused(workbook, way):
    path = workbook(**HUGE[way]())
    assert path.stat().st_size < 100_000
    with pytest.raises(BadInput, match="over the limit of 20 MB"):
        readings_of(path)


def test_stray_formatting_and_a_merged_range_add_no_cells(workbook):
    path = workbook(
        rows='<row><c r="XFD3"/></row><row r="1048576"><c/></row>',
        after='<mergeCells><mergeCell ref="B2:XFD1048576"/></mergeCells>',
    )
    [tab] = readings_of(path)
    assert list(tab.records()) == [["student"], ["7"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student" + ",x" * MAX_COLUMNS, "at most 1000 columns"),
        ("student" + "," * 20_000 + "\n7" * 30_000, "over the limit"),
    ],
    ids=["wide", "padded"],
)
def test_a_text_table_is_bounded_too(tmp_path, text, cause):
    (path := tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(BadInput, match=cause):
        read_sheet(path, ["student"])
