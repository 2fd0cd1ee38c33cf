import pytest

from cies_app.adapter import Role
from cies_app.services.enrolment.courses import roster
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import person


@pytest.fixture
def marker(teacher):
    return Caller(teacher)


@pytest.fixture
def learner(student):
    return Caller(student)


@pytest.fixture
def colleague(course):
    roster().enrol(course, user := person("omar", "Omar Haddad"), Role.TEACHER)
    return user
