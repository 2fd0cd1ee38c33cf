import pytest

from tests.cies_app.whole_site.school import furnish


@pytest.fixture
def school(unit, settings):
    settings.CIES = {**settings.CIES, "RATE_LIMITS": {"api": None}}
    return furnish()
