import pytest

from cies_app.models import UnitMember
from tests.cies_app.classroom import person
from tests.cies_app.learning.term import assignment_in


@pytest.fixture
def assignment(teacher, course):
    return assignment_in(teacher, course)


@pytest.fixture
def head(unit):
    user = person("head", "Hana Head")
    UnitMember.objects.create(unit=unit, user=user, role=UnitMember.UnitRole.ADMINISTRATOR)
    return user
