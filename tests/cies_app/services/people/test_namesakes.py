"""Telling two students of one name apart, on pages, in sheets and in imports."""

import csv
import io

import pytest
from django.core.files.base import ContentFile

from cies_app.models import Assignment, ImportEntry
from cies_app.roster import RosterAdapter
from cies_app.services.imports import checking, staging
from cies_app.services.people import people
from cies_app.services.people.roster_preview import preview_roster
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import assess, person, signed_in, url, waiting

ROSTER = (
    b"Name,Email,Student ID\nSam Lee,sam@school.test,20240017\nSam Lee,lee@school.test,B/2024/18"
)


@pytest.fixture
def work(teacher, course, assignment):
    sams = [person(f"{login}@school.test", "Sam Lee") for login in ("sam", "lee")]
    preview = preview_roster(teacher, course, ContentFile(ROSTER))
    people.enrol_people(teacher, course, [line.person for line in preview.lines])
    return [assess(waiting(assignment, each), verdict="qualified", problems=()) for each in sams]


def views_of(teacher, submission):
    client, marker, assignment = signed_in(teacher), Caller(teacher), submission.assignment
    pages = url("assignment", assignment), url("bulk", assignment), url("submission", submission)
    return [
        *(client.get(page).text for page in pages),
        str(marker.get("queue", assignment)),
        str(marker.get("desk", submission)),
        str(marker.post("bulk_summary", assignment, action="confirm", status=200)),
    ]


def sheet(teacher, name, row):
    content = signed_in(teacher).get(url(name, row), {"as": "csv"}).getvalue()
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_markers_see_who_is_who_unless_names_are_hidden(teacher, assignment, work):
    assert ["sam@school.test" in each for each in views_of(teacher, work[0])] == [True] * 6
    Assignment.objects.update(anonymous=True)
    hidden = [*views_of(teacher, work[0]), str(sheet(teacher, "assignment_gradebook", assignment))]
    assert not any("@school.test" in each or "20240017" in each for each in hidden)


def test_gradebooks_have_the_rosters_ids(teacher, course, assignment, work):
    people.add_people(teacher, course, "sam@school.test")
    for name, row in (("gradebook", course), ("assignment_gradebook", assignment)):
        ids = {each["Signs in as"]: each["Student ID"] for each in sheet(teacher, name, row)}
        assert ids == {"sam@school.test": "20240017", "lee@school.test": "B/2024/18"}


def test_file_names_are_matched_by_student_id(teacher, assignment, work):
    names = ["Sam Lee - 20240017 - talk.mp4", "B-2024-18.mov"]
    for name in names:
        staging.add_whole(teacher, assignment, ContentFile(b"video", name))
    checking.overview(teacher, assignment)
    matched = dict(ImportEntry.objects.values_list("name", "student"))
    assert [matched[name] for name in names] == [each.student_id for each in work]


class Registry(RosterAdapter):
    def identifier_of(self, user):
        return f"card {user.pk}"

    def student_ids_in(self, course_key):
        return {user.pk: f"R{user.pk}" for user in self.students_in(course_key)}


def test_a_host_answers_both_through_its_adapter(teacher, course, work, settings):
    settings.CIES = {**settings.CIES, "ADAPTER": f"{__name__}.Registry"}
    assert all(f"card {work[0].student_id}" in each for each in views_of(teacher, work[0]))
    ids = {each["Student ID"] for each in sheet(teacher, "gradebook", course)}
    assert ids == {f"R{each.student_id}" for each in work}
