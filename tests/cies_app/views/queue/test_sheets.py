"""Rosters in, and grades out as spreadsheets and plots."""

import csv
import io
import zipfile

import pytest
from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook, load_workbook

from cies_app.models import AuditEntry, UnitMember
from cies_app.scheme import RubricRow, Scale, Scheme
from cies_app.services.assignments.assignments import Marking, set_assignment
from cies_app.services.enrolment.courses import roster
from cies_app.services.people.roster_sheet import read_roster
from tests.cies_app.classroom import assess, decide, person, signed_in, url, waiting

CLEAN = "name,email\nJosé García,jose@example.edu\nAda Lovelace,ada@example.edu\n"
ROW = RubricRow("=Structure", ("Lost", "Clear"))
SCHEME = Scheme(Scale(("F", "B", "A"), 1), (ROW,))


def upload(content):
    return SimpleUploadedFile("roster", content.encode() if isinstance(content, str) else content)


def workbook(*tabs):
    book, file = Workbook(), io.BytesIO()
    for rows in tabs:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(21 * 1024**2))
    return file.getvalue()


def people_in(content):
    return [(entry.person.login, entry.person.name) for entry in read_roster(upload(content))[0]]


SAVED = {
    "clean": CLEAN,
    "semicolons in a Western code page": CLEAN.replace(",", ";").encode("cp1252"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "a title and empty rows": "Physics, spring\n\n" + CLEAN.replace("\n", "\r\n,\r\n"),
    "other letter case": CLEAN.replace("name,email", "NAME , E-Mail Address").replace(
        "jose@", "Jose@"
    ),
    "no header": CLEAN.partition("\n")[2],
    "everything twice": CLEAN * 2,
    "two name columns": "No.,Last name,First Name,Email\n1,García,José,jose@example.edu\n"
    "2,Lovelace,Ada,ada@example.edu",
    "German": "Name;Vorname;E-Mail\nGarcía;José;jose@example.edu\nLovelace;Ada;ada@example.edu",
    "family name first": 'Student,Email\n"García, José",jose@example.edu\n'
    '"Lovelace, Ada",ada@example.edu',
    "xlsx": workbook([["Physics"], [], *(line.split(",") for line in CLEAN.splitlines())]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_is_read_however_it_was_saved(way):
    expected = [("jose@example.edu", "José García"), ("ada@example.edu", "Ada Lovelace")]
    assert people_in(SAVED[way]) == expected


@pytest.mark.parametrize(
    "content",
    [
        "物理一班学生名单\n序号,学号,姓名\n1,20240001,张伟\n2,20240002,王芳\n".encode("gbk"),
        workbook([["姓", "名", "学 号"], ["张", "伟", 20240001], ["王", "芳", 20240002.0]]),
    ],
    ids=["csv", "xlsx"],
)
def test_chinese_headings_and_names(content):
    assert people_in(content) == [("20240001", "张伟"), ("20240002", "王芳")]


def test_each_unclear_row_is_named_with_its_cause():
    entries, left_out = read_roster(
        upload(
            "name,student id,role\nAda,1001,Student\nBo,\nCy,2.02E+11\nDi,1001\nEd,1002,Teacher\n"
            "Fay,1003,,x\nGil,two words"
        )
    )
    causes = ["no email", "rounded", "Row 2 has the same", "role", "more cells", "is not an email"]
    assert [entry.person.name for entry in entries] == ["Ada"]
    assert [row.number for row in left_out] == list(range(3, 9))
    assert all(cause in row.cause for cause, row in zip(causes, left_out, strict=True))


REFUSED = {
    "No column is headed": "name\nAda Lovelace",
    "nobody in it": "email\n",
    "at most 1000 people": "username\n" + "\n".join(f"s{n}" for n in range(1001)),
    "Keep one of them": workbook([["email"], ["a@example.edu"]], [["email"], ["b@example.edu"]]),
    "over the limit of 20 MB": bomb(),
    "not a sound xlsx": b"PK\x03\x04 cut off",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_is_no_roster_is_refused_with_the_cause(cause):
    with pytest.raises(ValidationError, match=cause):
        read_roster(upload(REFUSED[cause]))


def test_the_preview_adds_nobody_and_its_form_adds_whom_it_showed(teacher, course, student):
    known = person("alove", "Ada Lovelace", email="ada@example.edu")
    content = "username,email,first name,last name\nwei\ns1,ada@example.edu\n"
    content += "s2,mj@example.edu,<b>Mary Jo,de la Cruz"
    UnitMember.objects.filter(user=teacher).update(role="administrator")
    client, address = signed_in(teacher), url("roster_file", course)
    page = client.post(address, {"file": upload(content)})
    assert "Add 2 students" in page.text
    assert "&lt;b&gt;Mary Jo de la Cruz" in page.text
    assert list(roster().students_in(course.key)) == [student]
    people = page.context["form"]["people"].value()
    assert "was damaged" in client.post(address, {"people": people + "x"}).text
    assert client.post(address, {"people": people}, follow=True).text.count("data-invitation") == 1
    new = get_user_model().objects.get(username="s2")
    assert (new.last_name, new.email) == ("de la Cruz", "mj@example.edu")
    assert set(roster().students_in(course.key)) == {student, known, new}
    assert "No column is headed" in client.post(address, {"file": upload("a,b")}).text


def download(teacher, name, row, kind):
    content = signed_in(teacher).get(url(name, row), {"as": kind}).getvalue()
    if kind == "csv":
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    sheet = load_workbook(io.BytesIO(content)).active
    assert all(cell.data_type != "f" for row in sheet.iter_rows() for cell in row)
    return [[str(cell or "") for cell in row] for row in sheet.values]


@pytest.fixture
def graded(teacher, course, work, enrol):
    talk = set_assignment(teacher, course, "+Talk", scheme=SCHEME)
    best = {"level": 2, "rubric": {ROW.key: 1}, "comment": "=1+1", "and_release": True}
    decide(teacher, work("=Ada", to=talk, verdict="qualified", checks=()), "qualified", **best)
    decide(teacher, work("Bo", to=talk), level=0, rubric={ROW.key: 0})
    work("Cy", to=talk, blind=True)
    enrol("Di")
    return talk


@pytest.mark.parametrize(("kind", "guard"), [("csv", "'"), ("xlsx", "")])
def test_the_gradebook_has_released_grades_and_keeps_formulas_text(
    teacher, course, graded, kind, guard
):
    secret = set_assignment(teacher, course, "Secret", marking=Marking(anonymous=True))
    student = roster().students_in(course.key).get(username="bo")
    decide(teacher, assess(waiting(secret, student)), and_release=True)
    assert download(teacher, "gradebook", course, kind) == [
        ["Name", "Signs in as", "Pendulums", guard + "+Talk", "Secret"],
        [guard + "=Ada", guard + "=ada", "", "A", "Names hidden"],
        ["Bo", "bo", "", "Not released", "Unqualified"],
        ["Cy", "cy", "", "Not released", "Names hidden"],
        ["Di", "di", "", "", "Names hidden"],
    ]
    header, *rows = download(teacher, "assignment_gradebook", graded, kind)
    columns = [header.index(n) for n in ("State", "Verdict", "Level", guard + ROW.title, "Comment")]
    assert [[row[at] for at in columns] for row in rows] == [
        ["Released", "Qualified", "A", "Clear", guard + "=1+1"],
        ["Ready to release", "Unqualified", "F", "Lost", ""],
        ["To review", "Verdict hidden", "", "", ""],
        ["Not handed in", "", "", "", ""],
    ]
    assert AuditEntry.objects.filter(action="exported_gradebook").count() == 2


def test_the_overview_gives_each_figure_in_words(teacher, course, graded, work):
    decide(teacher, work("Ed"))
    client = signed_in(teacher)
    whole = client.get(url("overview", course)).text
    assert "Qualified: 1 (33%). Unqualified: 2 (67%)." in whole
    assert "Too slow: 2 of 2." in whole
    assert "Pendulums: 0 of 1 qualified. +Talk: 1 of 2 qualified." in whole
    one = client.get(url("overview", course), {"assignment": graded.pk}).text
    assert "A: 1 (50%). B: 0 (0%). F: 1 (50%)." in one
    assert "=Structure. Clear: 1 (50%). Lost: 1 (50%)." in one
