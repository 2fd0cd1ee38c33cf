import pytest

from tests.cies_app.learning.term import assignment_in


@pytest.fixture
def assignment(teacher, course):
    return assignment_in(teacher, course)
