import pytest

from cies_app.adapter import Role
from cies_app.services.homework.assignments import set_assignment
from tests.cies_app.attempts.grades import SCHEME
from tests.cies_app.desk.marking import joined


@pytest.fixture
def assignment(teacher, course):
    return set_assignment(teacher, course, "Pendulums", scheme=SCHEME)


@pytest.fixture
def ada(course):
    return joined(course, "ada", "Ada Lovelace", Role.STUDENT)
