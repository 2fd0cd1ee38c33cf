"""What is left of a student in the site's own files, while it goes on running."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from cies_app.models import AccountRequest, Assignment, Enrolment, Extension, SentForm
from cies_app.services import appeals
from cies_app.services.enrolment.courses import create_course
from cies_app.signals import housekeeping
from cies_app.standalone.backup.writing import back_up
from cies_app.standalone.scrubbing import DUE
from tests.cies_app.classroom import assess, decide, person, signed_in, waiting

pytestmark = pytest.mark.django_db(transaction=True)

# In their sign-in name, their name and all that was written by them or to them.
MARK = "zqerased"
WAYS = {
    "the unit's page": lambda client, student: client.post(
        f"/units/school/student/?person={MARK}", {"erase": "", "confirmation": MARK}
    ),
    "the admin": lambda client, student: client.post(
        reverse("admin:auth_user_delete", args=[student.pk]), {"post": "yes"}
    ),
    "the admin's list": lambda client, student: client.post(
        reverse("admin:auth_user_changelist"),
        {"action": "delete_selected", "_selected_action": student.pk, "post": "yes"},
    ),
    "a script": lambda client, student: student.delete(),
}


@pytest.fixture
def root(unit):
    return signed_in(person("root", is_superuser=True, is_staff=True))


@pytest.fixture
def leaver(root, unit, teacher, assignment):
    """Named in the admin's history by a seat that is gone, and by one that is not."""
    # As most builds of SQLite have it, and as the rows of an earlier release were written.
    connection.cursor().execute("PRAGMA secure_delete = OFF")
    user = person(MARK, f"Wei {MARK}")
    for course in (create_course(teacher, unit, "Poetry"), assignment.course):
        seat = {"course": course.pk, "user": user.pk, "role": "student"}
        root.post(reverse("admin:cies_app_enrolment_add"), seat)
    left = Enrolment.objects.get(user=user, course__name="Poetry")
    root.post(reverse("admin:cies_app_enrolment_delete", args=[left.pk]), {"post": "yes"})
    work = assess(waiting(assignment, user))
    decide(teacher, work, comment=f"Well tried, {MARK}.", and_release=True)
    appeals.appeal(user, work, f"{MARK} asks again. " * 100)
    assert LogEntry.objects.filter(object_repr__contains=MARK).count() == 3
    yield user
    connection.close()


def holding_the_mark(files):
    return [each.name for each in files if each.is_file() and MARK.encode() in each.read_bytes()]


def database_files():
    database = Path(connection.settings_dict["NAME"])
    return database.parent.glob(f"{database.name}*")


@pytest.mark.parametrize("way", WAYS)
def test_an_erased_student_is_in_no_backup_and_no_byte_of_the_database(root, leaver, tmp_path, way):
    assert holding_the_mark(database_files())

    WAYS[way](root, leaver)
    housekeeping.send(None)

    assert holding_the_mark(database_files()) == []
    back_up(tmp_path / "backup")
    assert holding_the_mark((tmp_path / "backup").rglob("*")) == []


def test_the_bytes_that_a_long_reader_still_needs_go_when_it_ends(root, leaver):
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.executescript("BEGIN; SELECT * FROM auth_user")
        WAYS["the unit's page"](root, leaver)
        housekeeping.send(None)
        assert holding_the_mark(database_files())

    housekeeping.send(None)

    assert holding_the_mark(database_files()) == []


@pytest.mark.parametrize("way", WAYS)
def test_what_a_teacher_was_just_told_of_them_goes_too(root, leaver, teacher, course, way):
    removal = reverse("cies:remove_person", args=[course.pk, leaver.pk])
    signed_in(teacher).post(removal, {"csrfmiddlewaretoken": "of this page"})
    assert MARK in str(SentForm.objects.get().messages)

    WAYS[way](root, leaver)
    housekeeping.send(None)

    assert holding_the_mark(database_files()) == []


@pytest.mark.parametrize("way", ["the unit's page", "the admin"])
def test_a_request_for_an_account_with_their_address_goes_too(root, leaver, course, way):
    leaver.email = f"{MARK}@school.test"
    leaver.save()
    AccountRequest.objects.create(course=course, login="2024017", email=leaver.email)

    WAYS[way](root, leaver)

    assert not AccountRequest.objects.exists()


@pytest.mark.parametrize("deadline", ["due_at", "closes_at", "extension"])
def test_the_file_is_not_rewritten_just_before_a_deadline(
    root, leaver, student, assignment, deadline
):
    def set_deadline(minutes):
        at = timezone.now() + timedelta(minutes=minutes)
        if deadline == "extension":
            Extension.objects.update_or_create(
                {"due_at": at}, assignment=assignment, student=student
            )
        else:
            Assignment.objects.update(**{deadline: at})

    def is_due():
        housekeeping.send(None)
        return any(settings.DATA_FOLDER.path.glob(f"{DUE}*"))

    set_deadline(20)
    WAYS["the unit's page"](root, leaver)
    assert is_due()

    set_deadline(-1)
    assert not is_due()
    assert holding_the_mark(database_files()) == []
