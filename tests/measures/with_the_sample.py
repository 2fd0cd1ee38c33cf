"""Run by test_adding_a_measure.py, on a source that has the sample measure."""

import numpy as np
import pytest

from cies_app.models import Assignment
from grading import Band
from grading.stored.assessments import read_assessment, store_assessment
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import RESULT, signed_in, url, waiting
from tests.cies_app.conftest import course, student, teacher, unit  # noqa: F401
from tests.cies_app.services.students.talks import analysed
from tests.synthetic_features import features

# ruff: noqa: F811

LABEL = "Height of the face"
REASON = (
    "The face fills 12% of the picture's height (asked: at least 20%). Move closer to the camera."
)
FAR_AWAY = features(signals={"presenter_visible": np.ones(60), "face_size": np.full(60, 0.12)})


@pytest.fixture
def assignment(teacher, course):
    client, address = signed_in(teacher), url("new_assignment", course)
    assert LABEL in client.get(address).text
    client.post(address, {"title": "Talk", "face_height_low": "20", "words_per_minute_low": "80"})
    return Assignment.objects.get()


def test_the_form_and_rest_set_its_band(teacher, assignment):
    assert assignment.current_criteria().criteria.bands["face_height"] == Band(low=0.2)
    bands = {"face_height": {"low": 0.1, "high": 0.5}}
    Caller(teacher).send("patch", "assignment", assignment, status=200, criteria={"bands": bands})
    assert Caller(teacher).get("assignment", assignment)["criteria"]["bands"] == bands


def test_the_desk_and_rest_show_it(teacher, student, assignment):
    submission = analysed(waiting(assignment, student), FAR_AWAY)
    page = signed_in(teacher).get(url("submission", submission)).text
    assert f"<dt>{LABEL}</dt><dd>12%</dd>" in page
    assert "Move closer to the camera." in page
    shown = Caller(teacher).get("desk", submission)["assessment"]
    assert (shown["measures"]["face_height"], shown["reasons"][0]) == (0.12, REASON)


@pytest.mark.parametrize(
    ("waived", "verdict", "value"),
    [
        ("face_height", "qualified", None),
        ("picture", "qualified", None),
        ("sound", "unqualified", 0.12),
    ],
)
def test_an_accommodation_waives_it_by_name_or_channel(
    teacher, course, student, assignment, waived, verdict, value
):
    client, address = signed_in(teacher), url("accommodations", course)
    assert LABEL in client.get(address).text
    assert client.post(address, {"student": student.pk, "waived": [waived]}).status_code == 302
    submission = analysed(waiting(assignment, student), FAR_AWAY)
    shown = Caller(teacher).get("desk", submission)["assessment"]
    assert (shown["verdict"], shown["measures"]["face_height"]) == (verdict, value)


def test_an_earlier_assessment_has_no_value_for_it():
    stored = store_assessment(RESULT)
    del stored["measures"]["face_height"]
    assert read_assessment(stored).measures.face_height is None
