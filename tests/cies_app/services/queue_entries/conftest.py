import pytest

from cies_app.adapter import Role
from cies_app.services.assignments.assignments import set_assignment
from tests.cies_app.services.queue_entries.grades import SCHEME
from tests.cies_app.views.desk.marking import joined


@pytest.fixture
def assignment(teacher, course):
    return set_assignment(teacher, course, "Pendulums", scheme=SCHEME)


@pytest.fixture
def ada(course):
    return joined(course, "ada", "Ada Lovelace", Role.STUDENT)
