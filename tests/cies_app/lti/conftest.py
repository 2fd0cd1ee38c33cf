from importlib.util import find_spec

import pytest
from django.test import Client

from tests.recordings import require


@pytest.fixture(scope="session")
def lms_server():
    require(find_spec("pylti1p3"), "pylti1p3next")
    from tests.cies_app.lti.lms import Lms

    server = Lms()
    yield server
    server.stop()


@pytest.fixture
def lms(lms_server, unit, settings):
    settings.CIES = {**settings.CIES, "LTI": {"platforms": [lms_server.registration()]}}
    lms_server.reset(Client().get("/lti/keys/").json())
    from cies_app.lti.services import client

    client._access_tokens.clear()
    return lms_server
