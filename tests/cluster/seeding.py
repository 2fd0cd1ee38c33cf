"""Run inside a site by `cies manage shell`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File

from cies_app.adapter import Role
from cies_app.models import Assignment, TeachingUnit
from cies_app.services import review
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.course_model import trained_models
from cies_app.services.enrolment.courses import create_course, roster
from cies_app.services.release import release_to_student
from tests.cies_app import classroom


def a_class():
    """Prints the path of its assignment."""
    teacher = classroom.person("okafor", "Ngozi Okafor", is_superuser=True)
    course = create_course(teacher, TeachingUnit.with_slug(), "Physics")
    roster().enrol(course, classroom.person("wzhang", "Wei Zhang"), Role.STUDENT)
    print(classroom.url("assignment", set_assignment(teacher, course, "Pendulums")))


def signed_in_students():
    """Prints the session key of each."""
    course = Assignment.objects.get().course
    for number in range(100):
        student = User.objects.create(username=f"zhang{number}", last_name="Zhang")
        roster().enrol(course, student, Role.STUDENT)
        print(classroom.signed_in(student).cookies[settings.SESSION_COOKIE_NAME].value)


def grades_and_a_model():
    assignment = Assignment.objects.get()
    [teacher], [student] = (
        ask(assignment.course.key) for ask in (roster().teachers_in, roster().students_in)
    )
    submission = classroom.assess(classroom.waiting(assignment, student))
    classroom.decide(teacher, submission, comment="Gut, 很好.")
    submission.refresh_from_db()
    release_to_student(teacher, submission, review.Seen.of(submission))
    with TemporaryDirectory() as folder, classroom.model_file(Path(folder, "m")).open("rb") as file:
        trained_models.give_model(teacher, assignment.course, File(file))
    print(classroom.url("submission", submission))
