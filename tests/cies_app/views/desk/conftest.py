import pytest

from tests.cies_app.views.desk.marking import change, joined


@pytest.fixture
def colleague(course):
    return joined(course, "haddad", "Samir Haddad")


@pytest.fixture
def twice_marked(assessed):
    """To be double marked, with no mark yet."""
    change(assessed.assignment, double_marking=True)
    return assessed
