from uuid import uuid4

import pytest

from cies_app import right_of_way
from cies_app.models import RateCount
from cies_app.services import precedence
from tests.cies_app.classroom import signed_in, url


@pytest.mark.parametrize("route", ["api_video", "api_poster", "api_captions", "api_upload"])
def test_a_students_relayed_request_waits_in_line_once_and_counts_no_rate(
    student, monkeypatch, route
):
    turns = []

    def giving_way(*, in_line):
        turns.append(in_line)
        return right_of_way.giving_way(in_line=in_line)

    monkeypatch.setattr(precedence, "giving_way", giving_way)
    ask = signed_in(student).head if route == "api_upload" else signed_in(student).get
    assert ask(url(route, uuid4()), headers={"Tus-Resumable": "1.0.0"}).status_code == 404
    assert turns == [True]
    assert not RateCount.objects.exists()
