"""Who may reach what. Everything else is a 404, so that nobody learns what exists."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from cies_app.adapter import Role, Seat, User, get_adapter
from cies_app.models import Assignment, Course, Submission, TeachingUnit
from cies_app.models.submissions import HANDED_IN

Answer = TypeVar("Answer")

_answers: ContextVar[dict[tuple[Any, ...], Any] | None] = ContextVar("answers", default=None)


@contextmanager
def asked_once() -> Iterator[None]:
    """For drawing one page from many services, each of which checks who is asking."""
    known = _answers.get()
    token = _answers.set({} if known is None else known)
    try:
        yield
    finally:
        _answers.reset(token)


def remembered(question: tuple[Any, ...], ask: Callable[[], Answer]) -> Answer:
    """Within `asked_once`, the first answer stands."""
    if (answers := _answers.get()) is None:
        return ask()
    if question not in answers:
        answers[question] = ask()
    return answers[question]


def seats(user: User) -> dict[str, Seat]:
    """By course key. Someone who both takes and teaches a course is its teacher."""
    if not (user.is_authenticated and user.is_active):
        return {}
    found = remembered(("seats", user.pk), lambda: list(get_adapter().seats_of(user)))
    held = [seat for seat in found if seat.role in Role.values]
    held.sort(key=lambda seat: seat.role == Role.TEACHER)
    return {str(seat.course_key): seat for seat in held}


def keys_taught_by(user: User) -> set[str]:
    return {key for key, seat in seats(user).items() if seat.role == Role.TEACHER}


def teaches(user: User, course: Course) -> bool:
    return course.key in keys_taught_by(user)


def require(role: Role, user: User, course: Course) -> None:
    seat = seats(user).get(course.key)
    if seat is None or seat.role != role:
        raise Http404


def courses_of(user: User) -> QuerySet[Course]:
    """Also gives a host's new course its row, and a renamed one its name."""
    held = seats(user)
    courses = Course.objects.filter(key__in=held)
    names = dict(courses.values_list("key", "name"))
    for key, seat in held.items():
        if names.get(key) != seat.course_name:
            name = {"name": seat.course_name}
            unit = TeachingUnit.with_slug(seat.unit)
            Course.objects.update_or_create(name, {**name, "unit": unit}, key=key)
    return courses.select_related("unit", "model")


def course_for(user: User, course_id: UUID) -> Course:
    return get_object_or_404(courses_of(user), pk=course_id)


def assignments_of(user: User) -> QuerySet[Assignment]:
    """A hidden one is left to its teachers, and to the students who have handed in."""
    with asked_once():
        own = submissions_of(user).filter(HANDED_IN, student=user.pk, assignment=OuterRef("pk"))
        shown = Q(hidden=False) | Q(course__key__in=keys_taught_by(user)) | Exists(own)
        return Assignment.objects.filter(shown, course__key__in=seats(user))


def assignment_for(user: User, assignment_id: UUID) -> Assignment:
    return get_object_or_404(assignments_of(user).select_related("course__model"), pk=assignment_id)


def students_of(teacher: User, course: Course) -> QuerySet[User]:
    require(Role.TEACHER, teacher, course)
    return get_adapter().students_in(course.key)


def teachers_of(teacher: User, course: Course) -> list[User]:
    """Those with an active account. A host's adapter may list none."""
    require(Role.TEACHER, teacher, course)
    listed = remembered(("teachers", course.key), lambda: get_adapter().teachers_in(course.key))
    return [each for each in listed if each.is_active]


def student_for(teacher: User, course: Course, student_key: str) -> User:
    try:
        return get_object_or_404(students_of(teacher, course), pk=student_key)
    except (ValueError, ValidationError):
        raise Http404 from None


def submissions_of(user: User) -> QuerySet[Submission]:
    """All hand-ins in the courses that they teach, and their own work in those that they take."""
    held = seats(user)
    taught = [key for key, seat in held.items() if seat.role == Role.TEACHER]
    return Submission.objects.filter(
        Q(HANDED_IN, assignment__course__key__in=taught)
        | Q(assignment__course__key__in=held, student=user.pk, withdrawn=False)
    )


def submission_for(user: User, submission_id: UUID) -> Submission:
    submissions = submissions_of(user).select_related("assignment__course__model", "student")
    found = get_object_or_404(submissions, pk=submission_id)
    remembered(("sight", user.pk, found.pk), lambda: True)
    return found


def require_sight(user: User, submission: Submission) -> None:
    def in_sight() -> bool:
        return submissions_of(user).filter(pk=submission.pk).exists()

    if not remembered(("sight", user.pk, submission.pk), in_sight):
        raise Http404
