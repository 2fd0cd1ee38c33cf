"""Rosters with spare columns, placeholders and rows that are no students."""

import io

import pytest
from django.core.files.base import ContentFile
from openpyxl import Workbook

from cies_app.services.enrolment.class_list import Person, read_class_list
from cies_app.services.people import people
from cies_app.services.people.roster_preview import preview_roster
from cies_app.services.people.roster_sheet import read_roster
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import person, signed_in, url

ANNA, BEN = "anna@example.edu", "ben@example.edu"


def read(content):
    entries, left_out = read_roster(ContentFile(content.encode()))
    return [entry.person.login for entry in entries], [row.number for row in left_out]


@pytest.mark.parametrize("heading", ["Student ID", "Username"])
@pytest.mark.parametrize("cell", ["-", "N/A", "无", "pending", "2.02411E+11", "x" * 300 + " y"])
def test_a_spare_column_does_not_block_the_addresses(heading, cell):
    text = f"Name,{heading},Email\nAnna,{cell},{ANNA}\nBen,{cell},{BEN}"
    entries, left_out = read_roster(ContentFile(text.encode()))
    assert [(entry.logins, entry.person.student_id) for entry in entries] == [
        ((ANNA,), ""),
        ((BEN,), ""),
    ]
    assert left_out == []


@pytest.mark.parametrize(
    ("text", "logins", "left_out"),
    [
        ("Username,Name,Email\nal,Al,no address\nbo,Bo,-", ["al", "bo"], []),
        (f"Username,Name,Email\nal,Al,{ANNA}\nbo,Bo,{ANNA}", ["al", "bo"], []),
        (f"Name,Email,Email\nAnna,,{ANNA}\nBen,{BEN},", [ANNA, BEN], []),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#1,#al,#\n#2,#,#", ["al", "2"], []),
        ("学号,姓名,学号,姓名\n1,张一,3,王三\n2,李二,,", ["1", "2", "3"], []),
        ("Student ID,Name\n1,Al\nTotal,1", ["1"], [3]),
        (f'Student,SIS Login ID\nAl,al\n"Student, Test",{"3f" * 20}', ["al"], [3]),
        ("Username\nal\nokafor_previewuser", ["al"], [3]),
        (f"Teacher email:,{BEN}\n\nStudent,College email\nAnna,{ANNA}", [ANNA], [1]),
        (f"Email:,{BEN}\nEmail\n{ANNA}", [ANNA], [1]),
        (f"Instructor,{BEN}\nAnna,{ANNA}", [ANNA], [1]),
        (f"Name,Email\nAnna,{ANNA}\nTeacher:,{BEN}", [ANNA], [3]),
        (f"Ben,\nAnna,{ANNA}\nCy,", [ANNA], [1, 3]),
        ("Name,Username\nAl,al\nAl,al\nFull name,Login", ["al"], [3, 4]),
    ],
)
def test_the_students_are_read_and_each_other_row_is_named(text, logins, left_out):
    assert read(text) == (logins, left_out)


def test_an_id_keeps_the_zeros_that_its_cell_shows():
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Student ID"])
    book.active.append([987])
    book.active["A2"].number_format = "0000000"
    book.save(file)
    [entry], _ = read_roster(ContentFile(file.getvalue()))
    assert (entry.person.login, entry.person.student_id) == ("0000987", "0000987")


@pytest.mark.parametrize(
    ("held", "is_enrolled", "rows", "logins"),
    [
        ("987", True, "0000987,Ann Lee", ["987"]),
        ("987", False, "0000987,ann lee", ["987"]),
        ("0000987", False, "987,Ann Lee", ["0000987"]),
        ("987", True, "0000987,", ["987"]),
        ("987", False, "0000987,", ["0000987"]),
        ("987", True, "0000987,Bo Chan", ["0000987"]),
        ("987", True, "0000987,Ann Lee\n987,Ann Lee", ["0000987", "987"]),
    ],
)
def test_lost_zeros_make_no_second_account(teacher, course, held, is_enrolled, rows, logins):
    person(held, "Ann Lee")
    if is_enrolled:
        people.enrol_people(teacher, course, [Person(held)])
    preview = preview_roster(teacher, course, ContentFile(f"Student ID,Name\n{rows}".encode()))
    assert [line.person.login for line in preview.lines] == logins
    assert preview.unknown == sum(login != held for login in logins)


def test_a_pasted_list_knows_the_same_headings():
    assert [each.login for each in read_class_list(f"姓名\t邮箱\n张一\t{ANNA}")] == [ANNA]


@pytest.mark.parametrize(
    ("name", "logins", "left_out"),
    [
        ("zeros.xlsx", ["0012345", "0000987", "1204513"], 0),
        ("two_blocks.csv", ["2024001", "2024002", "2024003", "2024004"], 0),
        ("slash_id.csv", [ANNA, BEN], 0),
        ("placeholder_id.csv", [ANNA, BEN, "cara@example.edu", "dan@example.edu"], 0),
        ("placeholder_login.csv", ["afield", BEN], 0),
        ("rounded_with_email.csv", [ANNA, BEN], 0),
        ("brightspace.csv", ["afield", "bstone"], 0),
        ("canvas.csv", ["afield", "bstone"], 3),
        ("total_row.csv", ["204511", "204512"], 1),
        ("teacher_line.csv", [ANNA, BEN], 1),
    ],
)
def test_known_rosters_read_alike_on_the_page_and_over_rest(
    shared, teacher, course, name, logins, left_out
):
    content = (shared / f"faults/sheets/roster_{name}").read_bytes()
    page = signed_in(teacher).post(url("roster_file", course), {"file": ContentFile(content, name)})
    assert [line.person.login for line in page.context["preview"].lines] == logins
    assert ("<h2>Left out</h2>" in page.text) == bool(left_out)
    assert ("A spreadsheet has rounded" in page.text) == ("rounded" in name)
    marker = Caller(teacher)
    told = marker.upload("roster_preview", course, file=ContentFile(content, name), status=200)
    assert [line["person"]["login"] for line in told["lines"]] == logins
    assert len(told["left_out"]) == left_out
    added = signed_in(teacher).post(
        url("roster_file", course), {"people": page.context["form"]["people"].value()}
    )
    assert added.status_code == 302
