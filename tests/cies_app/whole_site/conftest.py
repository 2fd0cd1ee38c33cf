import pytest

from tests.cies_app.whole_site.school import furnish


@pytest.fixture
def school(unit, settings):
    # With an address the site sends mail, and so has the pages for a forgotten password.
    settings.CIES = {**settings.CIES, "RATE_LIMITS": {"api": None}, "SITE_URL": "http://testserver"}
    return furnish()
