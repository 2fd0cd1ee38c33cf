import pytest

from cies_app.models import UnitMember
from cies_app.services.teaching_evaluation.closing import close_round
from cies_app.services.teaching_evaluation.rounds import open_round
from tests.cies_app.classroom import person
from tests.cies_app.services.teaching_evaluation.rounds import enrol


@pytest.fixture
def expert(unit):
    user = person("expert", "Elif Expert")
    UnitMember.objects.create(unit=unit, user=user)
    return user


@pytest.fixture
def students(course):
    return enrol(course, 7)


@pytest.fixture
def evaluation(head, unit, course, students):
    """Of Physics, in an open round."""
    return open_round(head, unit, "Autumn", [course.key]).evaluations.get()


@pytest.fixture
def closed(head, evaluation):
    """Closes the round, and returns the report's figures."""

    def close():
        close_round(head, evaluation.round)
        evaluation.refresh_from_db()
        return evaluation.figures

    return close
