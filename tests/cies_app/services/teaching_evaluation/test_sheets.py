import csv
import io

import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.http import Http404
from openpyxl import Workbook, load_workbook

from cies_app.models import RatingPool, Round, UnitMember
from cies_app.services.teaching_evaluation import access, export, past_ratings
from tests.cies_app.classroom import person, signed_in
from tests.cies_app.services.teaching_evaluation.rounds import HEADER, bring_in, row, sheet, url

ROWS = [row(0.7, A1=0.1), row(0.5, teacher="Ngozi Okafor", role="Peers", overall="")]


def as_saved_in_germany():
    lines = [";".join(str(cell).replace(".", ",") for cell in cells) for cells in [HEADER, *ROWS]]
    text = "\r\n".join(
        ["Lehrqualität 2020", "", lines[0].lower(), lines[1], ";;;", lines[2], "Total"]
    )
    return ContentFile(text.encode("cp1252"), "ratings.csv")


def as_workbook():
    book, file = Workbook(), io.BytesIO()
    for cells in [["Ratings"], [], HEADER, *ROWS]:
        book.active.append(cells)
    book.save(file)
    return ContentFile(file.getvalue(), "Ratings.XLSX")


def in_points():
    return sheet([row(4, A1=1), row(3, role="peer", overall="")])


def in_percent():
    return sheet([row("80%", A1="20%"), row("60%", role="peer", overall="N/A")])


def in_chinese_words():
    rows = [row("良好", role="专家", A1="差"), row("一般", role="同行", overall="")]
    return sheet(rows, ["课程名称", "任课教师", "身份", *HEADER[3:-1], "总评"])


@pytest.mark.parametrize(
    ("saved", "scale"),
    [
        (as_saved_in_germany, "levels"),
        (as_workbook, "levels"),
        (in_points, "points"),
        (in_percent, "points"),
        (in_chinese_words, "levels"),
    ],
)
def test_a_sheet_as_people_save_it_gives_the_clean_result(
    head, unit, teacher, course, saved, scale
):
    clean = bring_in(head, unit, ROWS).round.evaluations.get()
    other = bring_in(head, unit, saved(), "Other", 2019, scale=scale).round.evaluations.get()
    assert other.figures == clean.figures
    assert (clean.figures["score"], other.teacher) == (0.59, teacher)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (sheet([row(), row(B2="so-so")]), "Row 3, column B2: “so-so” is not one of"),
        (sheet([row(C1=0.6)]), "Row 2, column C1: “0.6” is not one of"),
        (sheet([row(E5="90%")]), "Row 2, column E5"),
        (sheet([row(overall=7)]), "Row 2, column overall"),
        (sheet([row(role="self")]), "Row 2, column role"),
        (sheet([row(teacher="")]), "Row 2, column teacher: it is empty"),
        (sheet([row()], [name.replace("D3", "D33") for name in HEADER]), "column D3"),
        (sheet([]), "no ratings"),
        (sheet([row()], ["Kurs", "Dozent", *HEADER[2:-1], "Gesamt"]), "no report and train no"),
        (sheet(row(course=str(number)) for number in range(501)), "limit is 500"),
        (ContentFile(b"PK\x03\x04 cut short", "ratings.xlsx"), "."),
        (ContentFile(b" " * (past_ratings.MAX_BYTES + 1), "ratings.csv"), "at most"),
    ],
)
def test_a_faulty_sheet_is_explained_and_leaves_nothing(head, unit, file, message):
    with pytest.raises(ValidationError, match=message):
        bring_in(head, unit, file)
    assert not Round.objects.exists()


def test_namesakes_are_not_guessed_and_strangers_get_no_report(head, unit, course):
    UnitMember.objects.create(unit=unit, user=person("okafor2", "Ngozi Okafor"))
    with pytest.raises(ValidationError, match="Row 2, column teacher: several"):
        bring_in(head, unit, [row(teacher="Ngozi Okafor")])
    stranger = person("stranger")
    assert bring_in(head, unit, [row(teacher="stranger")]).round.evaluations.get().teacher is None
    assert not access.reports_of(stranger)


def test_past_ratings_without_a_role_are_protected_as_students(head, unit):
    outcome = bring_in(head, unit, [row(role="")] * 4 + [row(course="Optics", role="")] * 5)
    assert (outcome.kept, outcome.left_out) == (5, 4)
    assert outcome.round.evaluations.get(course_name="Physics").figures is None


def test_a_sheet_comes_in_once_and_only_sheets_can_be_removed(head, unit, evaluation):
    round = bring_in(head, unit, ROWS).round
    with pytest.raises(ValidationError, match="already, as “Past”"):
        bring_in(head, unit, ROWS, "Again")
    past_ratings.remove(head, round)
    assert RatingPool.objects.get().round == evaluation.round
    with pytest.raises(Http404):
        past_ratings.remove(head, evaluation.round)


def test_formulas_stay_text_in_both_exports(head, unit):
    rows = [row(course="=1+1", teacher="@A1;-2\x07"), row(course="物理", role="student")]
    round = bring_in(head, unit, rows, "+Past").round
    text = export.round_sheet(head, round, "csv").decode("utf-8-sig")
    first, second = csv.DictReader(io.StringIO(text))
    assert (first["course"], first["teacher"], first["round"]) == (
        "'=1+1",
        "'@A1;'-2\x07",
        "'+Past",
    )
    assert (first["score"], first["basis"], first["A Basic quality"]) == (
        "0.7",
        "weighted_mean",
        "0.7",
    )
    assert (second["course"], second["score"], second["student_ratings"]) == ("物理", "", "")
    cells = load_workbook(io.BytesIO(export.round_sheet(head, round, "xlsx"))).active[2][:3]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("=1+1", "s"),
        ("@A1;-2", "s"),
        (0.7, "n"),
    ]


def test_the_blank_sheet_can_be_filled_in_and_brought_back(head, unit):
    filled = export.blank_sheet(head, unit, "csv") + ",".join(map(str, row())).encode()
    assert bring_in(head, unit, ContentFile(filled, "ratings.csv")).kept == 1


def test_an_unanswered_question_gets_no_made_up_figure(head, unit):
    unasked = dict.fromkeys(["E1", "E2", "E3", "E4", "E5"], "N/A")
    rows = [row(0.7, A1="", **unasked), row(0.3, A1=1, **unasked), row("")]
    sent = {"name": "Old", "held_on": "2020-01-31", "scale": "levels", "group": "student"}
    client, address = signed_in(head), url("teaching_past_ratings", unit.slug)
    page = client.post(address, {**sent, "file": sheet(rows)}, follow=True).text
    assert "Row 4 (Physics, okafor, expert) was left out. It has no ratings." in page
    report = Round.objects.get().evaluations.get()
    items = report.figures["items"]
    assert (items["A1"], items["A2"], items["E1"]) == (1, 0.5, None)
    assert (report.figures["indicators"]["E"], report.figures["score"]) == (None, 0.51)
    assert client.get(url("teaching_report", report)).text.count("<dd>Too few answers") == 5


def test_no_figure_comes_from_the_answers_of_fewer_than_five_students(head, unit):
    rows = [row(role="student", A1=0.1)] * 4 + [row(role="student", A1="")]
    items = bring_in(head, unit, rows).round.evaluations.get().figures["items"]
    assert (items["A1"], items["A2"]) == (None, 0.7)


def test_the_model_learns_from_ratings_with_gaps(head, unit):
    rows = [row((0.3, 0.7, 1)[at % 3], **{f"A{1 + at % 5}": ""}) for at in range(50)]
    assert bring_in(head, unit, rows).round.method["card"]["rows"] == 50
