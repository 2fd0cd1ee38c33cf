"""On a real site, with real training. The work that the teacher marks has synthetic features."""

import sys
from uuid import UUID

import pytest
from playwright.sync_api import expect

from tests.browsers import PATIENCE_MS
from tests.journeys.school import TEACHER, key_of
from tests.processes import run
from tests.visitor import PASSWORD

pytestmark = pytest.mark.browser

TO_MARK = "SELECT id, file_name FROM cies_app_submission WHERE synthetic AND assignment_id = ?"
TRIES = "SELECT outcome FROM cies_app_trainingrun WHERE course_id = ? AND outcome != 'running'"


@pytest.fixture
def page(school, browser):
    """The teacher's."""
    page = browser.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.goto(school.site.url)
    page.get_by_label("Username").fill(TEACHER)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in", exact=True).click()
    page.get_by_role("button", name="Sign out").wait_for()
    yield page
    page.close()


def shows(locator, text):
    expect(locator).to_contain_text(text)


def mark(page, address, grade):
    page.goto(address)
    page.locator(f"[name=grade][value={grade}]").check()
    if grade == "unqualified":
        page.get_by_label("Reason").fill("The delivery is flat.")
    page.get_by_role("button", name="Save and release").click()
    page.get_by_text("The grade is released.").wait_for()


def test_a_teacher_marks_the_model_takes_over_and_a_rollback_undoes_it(school, physics, page, talk):
    site = school.site
    first = physics.new_student().hand_in(physics.assignment, talk).url
    school.wait_until_idle()
    added = run(
        *(sys.executable, "-m", "tests.journeys.synthetic_hand_ins", key_of(first), 16),
        CIES_DATA=site.data,
        DJANGO_SETTINGS_MODULE="cies_app.standalone.settings",
    )
    assert added.returncode == 0, added.stderr
    school.wait_until_idle()
    page.goto(physics.url)
    page.get_by_role("link", name="Model", exact=True).click()
    shows(page.locator("[data-more=unqualified]"), "8")
    model_page = page.url

    marked = {
        f"{site.url}submissions/{UUID(key)}/": "qualified" if "lively" in name else "unqualified"
        for key, name in site.query(TO_MARK, key_of(physics.assignment))
    }
    for address, grade in marked.items():
        mark(page, address, grade)
    assert site.wait_for(lambda: site.query(TRIES, key_of(physics.url))) == [("took_over",)]
    page.goto(model_page)
    shows(page.locator("main"), "Verdicts come from a trained model")
    shows(page.get_by_role("table", name="Tries"), "100%, against 50% for criteria")
    version = page.locator(".facts code").inner_text()

    later = physics.new_student().hand_in(physics.assignment, talk).url
    school.wait_until_idle()
    assert school.assessments(later) == [("unqualified", version)]
    page.goto(later)
    shows(page.locator("[data-verdict]"), "Unqualified")

    page.goto(model_page)
    page.get_by_role("button", name="Go back to criteria").click()
    shows(page.locator("main"), "2 unreleased submissions are being scored again")
    school.wait_until_idle()
    page.goto(later)
    shows(page.locator("[data-verdict]"), "Qualified")
    assert school.assessments(first) == [
        ("qualified", ""),
        ("unqualified", version),
        ("qualified", ""),
    ]
    assert [school.assessments(address) for address in marked] == [[("qualified", "")]] * 16
    assert not site.has_torch_loaded()
