import pytest

from cies_app.adapter import Role
from cies_app.models import TeachingUnit, UnitMember
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.enrolment.courses import create_course, roster
from tests.cies_app.classroom import person


@pytest.fixture
def dean(unit):
    user = person("dean", "Maryam Haddad")
    UnitMember.objects.create(unit=unit, user=user, role="administrator")
    return user


@pytest.fixture
def elsewhere(student):
    """An assignment in another unit, which the same student takes."""
    unit, tutor = TeachingUnit.with_slug("arts"), person("tutor")
    UnitMember.objects.create(unit=unit, user=tutor)
    course = create_course(tutor, unit, "Poetry")
    roster().enrol(course, student, Role.STUDENT)
    return set_assignment(tutor, course, "Sonnets")
