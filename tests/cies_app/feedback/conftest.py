import pytest

from cies_app.services.assignments.assignments import Marking, set_assignment
from tests.cies_app.points.talks import CRITERIA, talk
from tests.cies_app.views.desk.marking import SCHEME, joined


@pytest.fixture
def assignment(teacher, course):
    marking = Marking(blind_share=0, share_points=True)
    return set_assignment(teacher, course, "Pendulums", "", CRITERIA, None, SCHEME, marking)


@pytest.fixture
def fluent(assignment, student):
    """A synthetic talk that is well delivered, and in which CIES finds every point."""
    return talk(assignment, student, "covered", "covered", "covered")


@pytest.fixture
def colleague(course):
    return joined(course, "haddad", "Samir Haddad")
