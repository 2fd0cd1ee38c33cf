"""Setting points up and giving them, in Chromium."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from cies_app.models import Assignment, Decision
from tests.accessibility import PHONE, faults_of
from tests.cies_app.classroom import url
from tests.cies_app.services.totals.schemes import TYPED, label, numbers, talk, work
from tests.cies_app.services.totals.test_proposals import TIED, TO_MAKE, found
from tests.cies_app.services.totals.test_rubric_grid import WEIGHTED
from tests.cies_app.views.desk.test_in_a_browser import showing

pytestmark = [pytest.mark.browser, pytest.mark.slow, pytest.mark.django_db(transaction=True)]

PASTE = """(field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const options = {clipboardData, bubbles: true, cancelable: true};
    field.dispatchEvent(new ClipboardEvent("paste", options));
}"""


def test_a_teacher_pastes_a_weighted_rubric_and_undoes_a_mistake(visit, teacher, course):
    page = visit(teacher, url("new_assignment", course))
    page.get_by_label("Title", exact=True).fill("Talk")
    page.get_by_label("In points").check()
    page.get_by_label("Out of").fill("20")
    titles = page.get_by_label("Title of the row")
    page.get_by_role("button", name="Add a row").dblclick()
    expect(titles).to_be_focused()
    titles.evaluate(PASTE, WEIGHTED[0].replace("|", "\t"))
    expect(page.get_by_text("adds up to 20 points")).to_be_visible()
    page.get_by_role("button", name="Remove the row").first.dblclick()
    expect(page.locator("[name=row0_title]")).to_have_value("Voice")
    expect(titles).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(titles).to_have_count(2)
    page.get_by_label("Out of").fill("")
    page.locator("[name=row1_level0_points]").fill("10,5")
    page.get_by_label("Propose a level from").last.select_option("fluency")
    page.locator("[name=row1_level0_low]").fill("8")
    page.locator("[name=row1_level1_low]").fill("6")
    expect(page.get_by_text("adds up to 22.5 points")).to_be_visible()
    page.set_viewport_size(PHONE)
    assert faults_of(page) == []
    titles.last.press("Enter")
    expect(page.get_by_text("The assignment is open for hand-ins.")).to_be_visible()
    scheme = Assignment.objects.get().current_criteria().scheme
    assert [row.points for row in scheme.rubric] == [numbers(0, 6, 12), numbers(0, 4, 10.5)]
    assert (scheme.max_points, scheme.rubric[1].tie.measure) == (22.5, "fluency")


def test_a_rubric_is_marked_by_keyboard_with_a_live_total(visit, teacher, course):
    assignment = talk(teacher, course, TIED, criteria=TO_MAKE)
    ana, bo = work(assignment, "ana", **found()), work(assignment, "bo", 1, **found("+++?"))
    page = showing(visit(teacher, url("submission", ana)), ana)
    total, keys = page.locator("[data-total]"), page.keyboard
    keys.press("a")
    keys.press("Enter")
    showing(page, bo)
    assert label(ana) == "20/20"
    keys.press("a")
    expect(page.get_by_text("that you have yet to settle")).to_be_visible()
    keys.type("12")
    expect(total).to_contain_text("15/20")
    page.get_by_label("Adjustment").fill("-0,5")
    page.get_by_text("Save a comment with a deduction").click()
    page.get_by_label("New comment with points").fill("No sources.")
    page.get_by_label("Deduction or bonus, such as").fill("1")
    page.get_by_role("button", name="Save and tick").click()
    expect(page.get_by_text("Type -1 for a deduction")).to_be_visible()
    showing(page, bo).get_by_label("Deduction or bonus, such as").fill("-1")
    page.get_by_role("button", name="Save and tick").dblclick()
    expect(total).to_contain_text("13.5/20")
    page.get_by_label("Adjustment").fill("+1")
    expect(total).to_contain_text("15/20")
    page.reload()
    expect(showing(page, bo).locator("[data-total]")).to_contain_text("15/20")
    page.set_viewport_size({"width": 1366, "height": 650})
    expect(total).to_be_in_viewport(ratio=1)
    page.set_viewport_size(PHONE)
    assert faults_of(page) == []
    page.get_by_label("Adjustment").press("Shift+Enter")
    expect(page.get_by_text("15/20. The grade is released.")).to_be_visible()
    page = visit(bo.student, url("submission", bo))
    expect(page.locator(".account")).to_contain_text("No sources.")
    assert faults_of(page) == []


def test_points_are_typed_straight_onto_the_desk(visit, teacher, course):
    ana = work(talk(teacher, course, replace(TYPED, late_penalty=None)), "ana")
    page = showing(visit(teacher, url("submission", ana)), ana)
    page.keyboard.type("17,5/25")
    expect(page.locator("[data-total]")).to_contain_text("out of 20, and not 25")
    page.keyboard.press("Backspace")
    page.keyboard.type("0\n\n")
    expect(page.get_by_text("17.5/20. Saved")).to_be_visible()
    assert Decision.objects.count() == 1
