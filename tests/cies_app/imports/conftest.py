import pytest

from cies_app.adapter import Role
from cies_app.services.enrolment.courses import roster
from tests.cies_app.classroom import person


@pytest.fixture
def enrol(course):
    def enrol(login, name):
        user = person(login, name)
        roster().enrol(course, user, Role.STUDENT)
        return user

    return enrol


@pytest.fixture
def video(clip):
    """Recordings that differ, by an empty box at the end that players pass over."""
    return lambda mark=0: clip.read_bytes() + b"\0\0\0\x0cfree" + mark.to_bytes(4)
