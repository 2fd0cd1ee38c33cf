import pytest
from django.contrib.auth import get_user_model

from cies_app.adapter import Role
from cies_app.forms.base import MAX_LISTED
from cies_app.models import Enrolment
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
def large_class(course):
    """How many synthetic students it adds, which are too many for a list."""
    users = get_user_model()
    pupils = users.objects.bulk_create(
        users(username=f"s{number}", first_name="Pupil", last_name=str(number))
        for number in range(MAX_LISTED + 1)
    )
    return len(Enrolment.objects.bulk_create(Enrolment(course=course, user=u) for u in pupils))


@pytest.fixture
def video(clip):
    """Recordings that differ, by an empty box at the end that players pass over."""
    return lambda mark=0: clip.read_bytes() + b"\0\0\0\x0cfree" + mark.to_bytes(4)
