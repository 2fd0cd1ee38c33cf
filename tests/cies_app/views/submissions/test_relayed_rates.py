from uuid import uuid4

import pytest

from cies_app.models import RateCount
from tests.cies_app.classroom import signed_in, url


@pytest.mark.parametrize("route", ["api_video", "api_poster", "api_captions", "api_upload"])
def test_a_relayed_request_counts_against_no_rate(student, route):
    ask = signed_in(student).head if route == "api_upload" else signed_in(student).get
    assert ask(url(route, uuid4()), headers={"Tus-Resumable": "1.0.0"}).status_code == 404
    assert not RateCount.objects.exists()
