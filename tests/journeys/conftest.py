import pytest

from tests.journeys.school import School


@pytest.fixture(scope="session")
def school(tmp_path_factory):
    """One site for all journeys, each of which has a class of its own."""
    with School(tmp_path_factory.mktemp("school") / "data") as running:
        yield running


@pytest.fixture
def physics(school):
    return school.new_class()
