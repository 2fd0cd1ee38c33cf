"""What comes with a place in a course, whoever gives it."""

from cies_app.adapter import Role, User
from cies_app.models import AccountRequest, Course, StudentId
from cies_app.services.enrolment import grants
from cies_app.services.enrolment.class_list import Person
from cies_app.services.enrolment.courses import roster


def give(course: Course, user: User, role: Role, listed: Person) -> bool:
    """False if they were in the course already. A list without an ID leaves theirs alone."""
    enrolled = roster().enrol(course, user, role)
    grants.keep_seat(course, user, role)
    if listed.student_id:
        set_student_id(course, user, listed.student_id)
    AccountRequest.objects.filter(course=course, login=listed.login).delete()
    return enrolled


def set_student_id(course: Course, student: User, value: str) -> None:
    if value:
        StudentId.objects.update_or_create({"value": value}, course=course, student=student)
    else:
        StudentId.objects.filter(course=course, student=student).delete()


def student_ids_of(student: User) -> list[str]:
    return sorted(set(StudentId.objects.filter(student=student).values_list("value", flat=True)))
