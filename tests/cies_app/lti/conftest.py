from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from django.test import Client

from cies_app.models import Course
from tests.cies_app.auth.visits import user_after
from tests.cies_app.lti.launching import TEACHER, launch
from tests.cies_app.lti.products import Canvas, Moodle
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


@pytest.fixture
def moodle(lms):
    lms.product = Moodle(lms)
    lms.product.people = {"okafor": "editingteacher", "wei": "student"}
    return lms.product


@pytest.fixture
def canvas(lms):
    lms.product = Canvas(lms)
    lms.product.people = {"okafor": "teacher", "wei": "student"}
    return lms.product


@pytest.fixture(params=["moodle", "canvas"])
def product(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def room(lms):
    teacher = user_after(launch(lms, lms.message("okafor", TEACHER)))
    return SimpleNamespace(teacher=teacher, course=Course.objects.get())
