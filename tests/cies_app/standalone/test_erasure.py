"""What is left of a student in the site's own files, while it goes on running."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.urls import reverse

from cies_app.models import Enrolment
from cies_app.services import appeals
from cies_app.services.enrolment.courses import create_course
from cies_app.signals import housekeeping
from cies_app.standalone.backup.writing import back_up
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
