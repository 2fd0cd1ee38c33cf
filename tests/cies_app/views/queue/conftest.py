import pytest

from cies_app.adapter import Role
from cies_app.models import Submission
from cies_app.services.enrolment.courses import roster
from tests.cies_app.classroom import assess, person, waiting


@pytest.fixture
def enrol(course):
    def enrol(name, role=Role.STUDENT):
        user = person(name.lower().replace(" ", "."), name)
        roster().enrol(course, user, role)
        return user

    return enrol


@pytest.fixture
def colleague(enrol):
    return enrol("Omar Haddad", Role.TEACHER)


@pytest.fixture
def work(assignment, enrol):
    """A new student's assessed hand-in. Other keywords change the engine's result."""

    def work(name, blind=False, to=assignment, **result):
        submission = waiting(to, enrol(name), playback=None)
        Submission.objects.filter(pk=submission.pk).update(blind=blind)
        return assess(submission, **{"problems": ()} | result)

    return work
