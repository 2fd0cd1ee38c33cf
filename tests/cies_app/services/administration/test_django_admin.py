import re
from html import unescape

import pytest
from django.contrib import admin
from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group, Permission
from django.urls import reverse
from playwright.sync_api import expect

from cies_app.adapter import Role
from cies_app.models import Course, Enrolment, Submission, TeachingUnit, UnitMember
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.enrolment.courses import active_teachers, roster
from tests.cies_app.classroom import person, signed_in, url
from tests.cies_app.whole_site.test_chinese import Wording


@pytest.fixture
def root(unit):
    return person("root", "Ruth Root", is_superuser=True, is_staff=True)


def page_of(row, page="change"):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{page}", args=[row.pk])


def delete(user, row):
    return signed_in(user).post(page_of(row, "delete"), {"post": "yes"})


def logged(user):
    """The words of the audit log's page."""
    page = signed_in(user).get(url("unit_audit", "school")).text
    return " ".join(unescape(re.sub("<.*?>", " ", page)).split())


@pytest.mark.browser
@pytest.mark.parametrize("in_the_admin", [False, True])
def test_a_form_opened_earlier_saves_only_what_was_changed_in_it(visit, root, unit, in_the_admin):
    TeachingUnit.objects.update(storage_gb=10, analyses_at_once=3)
    tab = visit(root, page_of(unit) if in_the_admin else url("unit_settings", "school"))
    TeachingUnit.objects.update(storage_gb=50, student_storage_gb=2)

    tab.locator("[name=analyses_at_once]").fill("")
    tab.locator("[name=name]").fill("Science")
    tab.locator("[name=name]").press("Enter")

    expect(tab.get_by_text(re.compile("are saved|changed successfully"))).to_be_visible()
    saved = ("name", "storage_gb", "student_storage_gb", "analyses_at_once")
    assert TeachingUnit.objects.values_list(*saved).get() == ("Science", 50, 2, None)
    tab.goto(url("unit_audit", "school"))
    expect(tab.locator("tbody tr").first).to_contain_text("Name: School → Science")
    expect(tab.locator("tbody tr").first).to_contain_text("unit's analyses at once: 3 → No limit")
    expect(tab.locator("tbody")).not_to_contain_text("storage")


@pytest.mark.browser
def test_an_accounts_form_opened_earlier_gives_back_no_right(visit, root):
    clerk = person("clerk", is_staff=True)
    clerk.groups.add(Group.objects.create(name="Office"))
    tab = visit(root, page_of(clerk))
    get_user_model().objects.filter(pk=clerk.pk).update(is_active=False)
    clerk.groups.clear()

    tab.get_by_label("First name").fill("Kim")
    tab.get_by_label("Staff status").uncheck()
    tab.get_by_role("button", name="Save", exact=True).click()

    expect(tab.get_by_text("changed successfully")).to_be_visible()
    clerk.refresh_from_db()
    assert (clerk.first_name, clerk.is_staff) == ("Kim", False)
    assert (clerk.is_active, clerk.groups.exists()) == (False, False)


@pytest.mark.browser
def test_the_form_that_makes_a_unit_says_what_each_number_is(visit, root):
    tab = visit(root, reverse("admin:cies_app_teachingunit_add"))
    labels = tab.locator("#content label").all_inner_texts()
    assert len(set(labels)) == len(labels)

    tab.get_by_label("Days until practice runs are deleted").fill("30")
    tab.locator("[name=name]").fill("Arts")
    tab.locator("[name=slug]").fill("arts")
    tab.get_by_role("button", name="Save", exact=True).click()

    expect(tab.get_by_text("added successfully")).to_be_visible()
    assert TeachingUnit.objects.get(slug="arts").practice_days == 30


def test_the_admin_names_its_models_and_fields_in_chinese(root, assignment, student):
    client, texts = signed_in(root), set()
    client.cookies["django_language"] = "zh-hans"
    for model in admin.site._registry:
        if model._meta.app_label == "cies_app":
            listing = reverse(f"admin:cies_app_{model._meta.model_name}_changelist")
            for page in (listing, f"{listing}add/", *map(page_of, model.objects.all())):
                texts |= set(Wording(client.get(page).text).texts)
    # Django's own template leaves the name of this icon untranslated.
    texts.discard("Search")
    typed = r"Ruth|root|wei|okafor|Physics|Pendulums|[Ss]chool|CIES|Django|GB|[0-9a-f]{32}|403 \w+"
    assert {text for text in texts if re.search("[A-Za-z]{2}", re.sub(typed, "", text))} == set()
    assert {"教学单位", "课程"} <= texts


def test_the_audit_log_says_what_was_deleted_in_the_admin(root, teacher, course, student):
    delete(root, set_assignment(teacher, course, "Levers"))
    assert "Deleted an assignment Physics · Levers By Ruth Root" in logged(root)
    delete(root, Enrolment.objects.get(user=student))
    assert "Removed a person Physics By Ruth Root Concerning Wei Zhang" in logged(root)
    chosen = {"action": "delete_selected", "_selected_action": course.pk, "post": "yes"}
    signed_in(root).post(reverse("admin:cies_app_course_changelist"), chosen)
    assert "Deleted a course Physics By Ruth Root" in logged(root)
    delete(root, UnitMember.objects.create(unit=course.unit, user=person("kim")))
    assert "Changed the staff By Ruth Root Concerning kim" in logged(root)
    delete(root, teacher)
    assert "Deleted a staff account Ngozi Okafor By Ruth Root" in logged(root)
    delete(root, student)
    assert "Erased a student's data By Ruth Root" in logged(root)


def test_a_superuser_who_joins_a_course_in_the_admin_is_logged(root, course):
    seat = {"course": course.pk, "user": root.pk, "role": "teacher"}
    signed_in(root).post(reverse("admin:cies_app_enrolment_add"), seat)
    assert "Added people Physics By Ruth Root Concerning Ruth Root" in logged(root)
    delete(heir := person("heir", is_superuser=True, is_staff=True), root)
    assert "Added people Physics By Ruth Root" in logged(heir)


def test_work_is_deleted_with_its_students_account_and_by_a_superuser_alone(root, assessed):
    clerk = person("clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.all())
    assert delete(clerk, assessed.student).status_code == 403
    assert "Recordings, which go only" in delete(root, assessed.assignment).text
    assert Submission.objects.exists()
    delete(root, assessed.student)
    assert not Submission.objects.exists()


def delete_chosen(root, rows):
    chosen = {"action": "delete_selected", "_selected_action": [row.pk for row in rows]}
    listing = f"admin:{rows[0]._meta.app_label}_{rows[0]._meta.model_name}_changelist"
    return signed_in(root).post(reverse(listing), chosen | {"post": "yes"})


def deactivate(root, user):
    shown = {"username": user.username, "initial-username": user.username}
    joined = {"date_joined_0": "2025-09-01", "date_joined_1": "08:00"}
    return signed_in(root).post(page_of(user), shown | joined | {"initial-is_active": "True"})


WAYS_OUT = {
    "seat deleted": delete,
    "seat deleted from the list": lambda root, seat: delete_chosen(root, [seat]),
    "made a student": lambda root, seat: signed_in(root).post(page_of(seat), {"role": "student"}),
    "account deleted": lambda root, seat: delete(root, seat.user),
    "account deleted from the list": lambda root, seat: delete_chosen(root, [seat.user]),
    "account switched off": lambda root, seat: deactivate(root, seat.user),
}


@pytest.mark.parametrize("way", WAYS_OUT)
def test_a_courses_last_teacher_stays_until_it_has_another(root, head, teacher, course, way):
    seat = Enrolment.objects.get(user=teacher)
    assert "the only teacher of Physics" in WAYS_OUT[way](root, seat).text
    assert active_teachers(course) == {teacher}

    roster().enrol(course, head, Role.TEACHER)
    WAYS_OUT[way](root, seat)
    assert active_teachers(course) == {head}


def test_two_teachers_cannot_go_together_unless_their_course_is_archived(root, head, course):
    roster().enrol(course, head, Role.TEACHER)
    assert "the only teacher of Physics" in delete_chosen(root, Enrolment.objects.all()).text
    Course.objects.update(archived=True)
    delete_chosen(root, Enrolment.objects.all())
    assert not Enrolment.objects.exists()
