import pytest
from django.urls import reverse

from cies_app.models import AuditEntry
from tests.cies_app.classroom import signed_in, url


@pytest.fixture(autouse=True)
def one_of_each(unit, settings):
    settings.CIES = {**settings.CIES, "RATE_LIMITS": {"sheet": (1, 600), "archive": (1, 600)}}


def assert_told_to_wait(response):
    assert (response.status_code, "Try again in 10 minutes" in response.text) == (429, True)
    assert 0 < int(response["Retry-After"]) <= 600


def test_pages_and_rest_share_one_limit_on_gradebooks(teacher, course, assignment):
    client = signed_in(teacher)
    assert client.get(url("gradebook", course)).status_code == 200
    assert_told_to_wait(client.get(url("assignment_gradebook", assignment)))
    assert_told_to_wait(client.get(reverse("cies:api_course_gradebook", args=[course.pk, "csv"])))
    assert AuditEntry.objects.filter(action="exported_gradebook").count() == 1


def test_each_person_has_their_own_limit_on_archives(dean, student):
    for client, address in (
        (signed_in(student), url("my_data")),
        (signed_in(dean), url("unit_student", "school") + "?person=wei"),
    ):
        assert client.post(address, {"export": ""}).getvalue().startswith(b"PK")
        assert_told_to_wait(client.post(address, {"export": ""}))
