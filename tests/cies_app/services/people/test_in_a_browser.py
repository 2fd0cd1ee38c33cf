import pytest
from django.contrib.auth import get_user_model
from playwright.sync_api import expect

from cies_app.adapter import Role
from cies_app.services.enrolment.courses import roster
from tests.cies_app.classroom import url

pytestmark = pytest.mark.browser


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).click()


def links_on(page):
    return page.locator("[data-invitation]").all_text_contents()


def test_no_link_is_lost_to_a_double_click_a_reload_or_another_language(visit, head, course):
    roster().enrol(course, head, Role.TEACHER)
    page = visit(head, url("people", course))
    rows = "name,username\n" + "\n".join(f"Pupil {n},s{n}" for n in range(30))
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    page.get_by_label("Roster").set_input_files(file)
    press(page, "Preview")
    page.get_by_role("button", name="Add 30 students").dblclick(delay=30)
    expect(page.locator("[data-invitation]")).to_have_count(30)
    links = links_on(page)
    page.reload()
    assert links_on(page) == links

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy these links").click()
    expect(page.get_by_text("The links are copied.")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert (len(copied), copied[0]) == (30, f"Pupil 0\ts0\t{links[0]}")

    with page.expect_navigation():
        page.locator('button[value="zh-hans"]').click()
    assert links_on(page) == links
    assert page.goto(links[-1]).ok


def test_a_teacher_asks_and_an_administrator_approves(visit, head, teacher, course):
    page = visit(teacher, url("people", course))
    page.get_by_label("Class list").fill("s1, Ada Lovelace\ns2, Bo Chen")
    press(page, "Add to course")
    assert links_on(page) == []
    press(visit(head, url("home")), "School", "link")
    page.get_by_label("Bo Chen").uncheck()
    press(page, "Approve the ticked")
    assert len(links_on(page)) == 1
    assert [each.username for each in roster().students_in(course.key)] == ["s1"]


def test_a_preview_shows_the_address_that_a_new_account_would_get(visit, teacher, course):
    page = visit(teacher, url("people", course))
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": b"username,email\nada,al@s.test"}
    page.get_by_label("Roster").set_input_files(file)
    press(page, "Preview")
    expect(page.locator("tbody")).to_contain_text("al@s.test")


def test_removing_a_person_asks_first(visit, teacher, student, course):
    page = visit(teacher, url("people", course))
    for answer, left in (("Cancel", [student]), ("Yes, remove", [])):
        with page.expect_navigation():
            page.get_by_label("Remove Wei Zhang").click()
        assert list(roster().students_in(course.key)) == [student]
        with page.expect_navigation():
            page.get_by_text(answer, exact=True).click()
        assert list(roster().students_in(course.key)) == left


def test_a_teacher_renames_archives_and_hands_over(visit, head, teacher, student, course):
    page = visit(teacher, url("people", course))
    press(page, "Edit Wei Zhang", "link")
    page.get_by_label("Family name").fill("Chang")
    press(page, "Save")
    assert get_user_model().objects.get(pk=student.pk).get_full_name() == "Wei Chang"

    page.goto(url("course", course))
    page.get_by_text("More", exact=True).click()
    press(page, "Course settings", "link")
    page.get_by_label("Name").fill("Optics")
    press(page, "Save the name")
    press(page, "Archive the course")
    page.goto(url("home"))
    expect(page.locator("details")).to_contain_text("Optics")
    page.goto(url("course_settings", course))
    press(page, "Restore the course")
    page.get_by_label("New teacher").select_option(label="Hana Head (head)")
    press(page, "Hand the course over")
    expect(page.get_by_text("Hana Head now teaches Optics.")).to_be_visible()
    expect(page.get_by_text("No courses yet")).to_be_visible()
