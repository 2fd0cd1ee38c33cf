import pytest

from cies_app.services.assignments.assignments import Marking, set_assignment
from tests.cies_app.points.talks import CRITERIA, talk
from tests.cies_app.views.desk.marking import joined


@pytest.fixture
def assignment(teacher, course):
    marking = Marking(blind_share=0)
    return set_assignment(teacher, course, "Pendulums", criteria=CRITERIA, marking=marking)


@pytest.fixture
def lacking(assignment, student):
    """Well delivered. CIES finds one required point, misses the other, and doubts the third."""
    return talk(assignment, student, "covered", "missing", "unsure")


@pytest.fixture
def colleague(course):
    return joined(course, "haddad", "Samir Haddad")
