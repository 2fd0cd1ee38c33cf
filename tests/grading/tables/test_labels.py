import pytest

from grading import BadInput
from grading.tables.labels import LabelScale, read_labels

CLEAN = "file,student,label\né.mp4,Zoë,qualified\nclips/b.mp4,s2,unqualified\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "clips").mkdir()
    for name in ("é.mp4", "clips/b.mp4"):
        (tmp_path / name).touch()

    def read(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        return [
            (label.file.relative_to(tmp_path).as_posix(), label.student, label.qualified)
            for label in read_labels(tmp_path / "labels.csv")
        ]

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace(",", ";"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace(",", " , "), "utf-8"),
        (CLEAN.replace("\n", ",,\n,,,,\n\n"), "utf-8"),
        (CLEAN.replace("/", "\\"), "utf-8"),
        (CLEAN.replace("é", "e\u0301").replace("Zoë", "ZOË"), "utf-8"),
        (CLEAN.replace("file,student,label", "File,STUDENT,Label"), "utf-8"),
        (CLEAN.replace("unqualified", "Fail").replace("qualified", "Qualified"), "utf-8"),
        ("Grades; spring, 2026\n\n" + CLEAN, "utf-8"),
        (CLEAN + CLEAN, "utf-8"),
        (CLEAN.replace("file,student,label", "File name,Student ID,Grade"), "utf-8"),
        (CLEAN.replace("file,student,label", "视频,姓名,成绩"), "utf-8"),
        (CLEAN.replace("unqualified", "0.0").replace("qualified", "1.0"), "utf-8"),
        (CLEAN.replace("unqualified", "Failed").replace("qualified", "通过"), "utf-8"),
        ("Video,Email,Name,Score,Result\né.mp4,-,Zoë,85,pass\nclips/b.mp4,-,s2,40,fail", "utf-8"),
    ],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(read, text, encoding):
    assert read(text, encoding) == [("é.mp4", "zoë", True), ("clips/b.mp4", "s2", False)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No header row has the column file, student, label"),
        (CLEAN.replace("student", "pupil"), "No header row has the column student"),
        (CLEAN.replace("unqualified", "maybe"), "Row 3: the label 'maybe'"),
        (CLEAN.replace("s2", ""), "Row 3 has no student"),
        (CLEAN.replace("s2", "2.02411E+11"), "Row 3 has no student, only '2.02411E"),
        (CLEAN.replace("b.mp4", "c.mp4"), "Row 3 names 'clips/c.mp4'"),
        (CLEAN + "é.mp4,Zoë,unqualified\n", "Rows 2 and 4 disagree"),
        (CLEAN.replace("Zoë", "Li, Zoë"), "Row 2 has more cells"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused_with_its_row(read, text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


def test_ordered_labels_become_levels_and_grades(read, tmp_path):
    sheet, scale = tmp_path / "scale.csv", LabelScale(("A", "B+", "C", "D"), "b+")
    sheet.write_text(CLEAN.replace("unqualified", "c ").replace("qualified", "B+"), "utf-8")
    assert [(e.level, e.qualified) for e in read_labels(sheet, scale)] == [(2, True), (1, False)]
    with pytest.raises(BadInput, match=r"Row 2: .* give --best-to-worst"):
        read_labels(sheet)
    with pytest.raises(BadInput, match="Row 2: the label 'B\\+' is not one of A, C"):
        read_labels(sheet, LabelScale(("A", "C"), "A"))


@pytest.mark.parametrize(
    ("labels", "lowest_pass", "cause"),
    [("ABa", "A", "repeated"), ("A B", "A", "empty"), ("AB", "C", "not one"), ("AB", "B", "fail")],
)
def test_a_scale_that_makes_no_sense_is_refused(labels, lowest_pass, cause):
    with pytest.raises(ValueError, match=cause):
        LabelScale(tuple(labels), lowest_pass)


def test_each_row_that_gives_no_label_is_named(read, tmp_path):
    assert len(read(CLEAN + ",Ivy,\nlate.mp4,Jo,N/A\nTotal,2,\n")) == 2
    said = []
    read_labels(tmp_path / "labels.csv", on_left_out=lambda file, cause: said.append(cause))
    assert said == [
        "Row 4 (Ivy) is not used. It names no file.",
        "Row 5 (late.mp4, Jo, N/A) is not used. It has no grade.",
        "Row 6 (Total, 2) is not used. It sums up other rows.",
    ]


@pytest.mark.parametrize("name", ["absent", "chinese", "decimal", "passed", "usual_headings"])
def test_known_sheets_give_their_eight_labels(shared, tmp_path, name):
    (tmp_path / "videos").mkdir()
    for number in range(1, 9):
        (tmp_path / f"videos/t{number}.mp4").touch()
    (sheet := tmp_path / "labels.csv").symlink_to(shared / f"faults/sheets/labels_{name}.csv")
    assert [label.qualified for label in read_labels(sheet)] == [True, False] * 4
