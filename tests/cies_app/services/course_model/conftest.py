import pytest

from tests.cies_app.services.course_model.term import assignment_in


@pytest.fixture
def assignment(teacher, course):
    return assignment_in(teacher, course)
