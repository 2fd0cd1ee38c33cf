import json

import pytest
from playwright.sync_api import expect

from cies_app.models import Submission
from cies_app.scheme import RubricRow, Scale, Scheme
from cies_app.services import appeals
from cies_app.services.marking import comments
from tests.cies_app.classroom import assess, decide, signed_in, url, waiting
from tests.cies_app.services.administration.test_student_data import (
    PAGE,
    named,
    practice_run,
    unzipped,
)
from tests.cies_app.services.course_model.term import assignment_in

ROW = RubricRow("Structure", ("Weak", "Sound", "Strong"), ("No plan", "A clear plan", "Elegant"))
SCHEME = Scheme(Scale(("F", "D", "C", "B", "A"), 1), (ROW,))
NAMED = {"level": "B", "rubric": [{"title": "Structure", "level": "Sound"}]}


@pytest.fixture
def graded(teacher, course, student):
    """A released attempt, then one that is decided and not released, and a practice run."""
    assignment = assignment_in(teacher, course, SCHEME)
    assignment.title = "../Waves <b>1</b>"
    assignment.save()
    first = assess(waiting(assignment, student))
    comments.add_comment(teacher, first, 12, "<i>Look up.</i>")
    marks = {"level": 3, "rubric": {ROW.key: 1}, "reason": "Clear."}
    decide(teacher, first, "qualified", comment="Well done.", and_release=True, **marks)
    first.refresh_from_db()
    appeals.appeal(student, first, "Please watch it again.")
    decide(teacher, assess(waiting(assignment, student)), level=0, comment="Not yet told.")
    Submission.objects.filter(attempt=2).update(request="Use a lamp.")
    practice_run(assignment, student)
    return first


def test_an_export_names_each_level_and_rubric_row(dean, student, graded):
    own = unzipped(signed_in(student).post(url("my_data")))
    held = unzipped(signed_in(dean).post(PAGE, {"export": ""}))
    record, full = (json.loads(*named(files, f"{graded.pk}/record.json")) for files in (own, held))

    assert record.items() >= NAMED.items()
    assert full["decision"][0].items() >= NAMED.items()
    assert all(b"Well done." in b"".join(named(files, ".html")) for files in (own, held))


@pytest.mark.browser
def test_each_assignment_has_a_page_that_opens_from_the_disk(
    tab, assessed, student, graded, tmp_path
):
    files = unzipped(signed_in(student).post(url("my_data")))
    pages = sorted(name for name in files if name.endswith(".html"))
    assert [name.count("/") for name in pages] == [0, 0]
    (page := tmp_path / pages[1]).write_bytes(files[pages[1]])

    tab.goto(page.as_uri())

    expect(tab.get_by_role("heading", level=1)).to_have_text("../Waves <b>1</b>")
    headings = tab.get_by_role("heading", level=2)
    expect(headings).to_have_text(["Attempt 1", "Attempt 2", "Practice run 3"])
    expect(tab.locator("[data-grade]")).to_have_text("B")
    for told in ("Structure", "Sound", "0:12", "<i>Look up.</i>", "Please watch it again."):
        expect(tab.locator("main")).to_contain_text(told)
    expect(tab.locator("section").nth(1)).to_contain_text("Use a lamp.")
    expect(tab.locator("main")).not_to_contain_text("Not yet told.")
    links = {link.get_attribute("href") for link in tab.get_by_role("link").all()}
    assert {name for name in files if str(graded.pk) in name} <= links <= files.keys()
