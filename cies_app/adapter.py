"""Every question about courses and people that a host may answer its own way."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from django.contrib.auth import get_user_model
from django.db.models import QuerySet, TextChoices
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from cies_app.conf import setting

# An instance of AUTH_USER_MODEL, whose fields only the host knows.
User: TypeAlias = Any

DEFAULT_UNIT = "school"


class Role(TextChoices):
    STUDENT = "student", _("Student")
    TEACHER = "teacher", _("Teacher")


@dataclass(frozen=True)
class Seat:
    """A person's place in one course."""

    # Unique on the site and never changing, such as the host's primary key. Kept as text.
    course_key: Any
    course_name: str
    role: Role | str
    # The slug of the course's teaching unit.
    unit: str = DEFAULT_UNIT


@dataclass(frozen=True)
class TaughtCourse:
    """One teacher of one course, with the key and the name that its `Seat` has."""

    course_key: Any
    course_name: str
    teacher: User


class Adapter(ABC):
    """A host subclasses this, writes two methods and names the class in `CIES["ADAPTER"]`."""

    @abstractmethod
    def seats_of(self, user: User) -> Iterable[Seat]:
        """The courses that this person teaches or takes. They can reach no other."""

    @abstractmethod
    def students_in(self, course_key: str) -> QuerySet[User]:
        """The users who take this course, each once."""

    def name_of(self, user: User) -> str:
        """What pages call this person. Lists call it for each row, so it should make no query."""
        full_name = user.get_full_name() if hasattr(user, "get_full_name") else ""
        return full_name or str(user)

    def identifier_of(self, user: User) -> str:
        """Shown beside the name, to tell namesakes apart. It too should make no query."""
        return str(user.get_username())

    def student_ids_in(self, course_key: str) -> Mapping[Any, str]:
        """By the user's primary key. Gradebooks show them, and imports match file names by them."""
        return {}

    def email_of(self, user: User) -> str:
        """Where notices go. Empty for none."""
        return getattr(user, user.get_email_field_name(), "") or ""

    def teachers_in(self, course_key: str) -> QuerySet[User]:
        """Who can be named as a marker, and is told of an appeal. By default nobody."""
        return get_user_model()._default_manager.none()

    def count_students(self, course_key: str) -> int:
        """Override it where the roster can be counted faster than its users."""
        return self.students_in(course_key).count()

    def students_not_among(self, course_key: str, keys: QuerySet[Any]) -> QuerySet[User]:
        """Worth overriding only for a class of thousands."""
        return self.students_in(course_key).exclude(pk__in=keys)

    def units_run_by(self, user: User) -> Iterable[str]:
        """The slugs of the units whose teaching this person evaluates. By default nobody does."""
        return ()

    def teaching_in(self, unit: str) -> Iterable[TaughtCourse]:
        """Each teacher of each of the unit's courses that can be evaluated."""
        return ()

    def staff_of(self, unit: str) -> Iterable[User]:
        """Who can be named as an expert or a peer. By default, the unit's teachers."""
        return {taught.teacher for taught in self.teaching_in(unit)}


def get_adapter() -> Adapter:
    return import_string(setting("ADAPTER"))()
