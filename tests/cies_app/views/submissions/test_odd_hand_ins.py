"""Each odd and each real recording, through the upload page and up to its receipt."""

import hashlib

import pytest

from cies_app.models import Submission
from tests.cies_app.classroom import signed_in, url
from tests.odd_recordings import expectations


@pytest.mark.parametrize(("folder", "column"), [("real", "outcome"), ("odd", "expect")])
def test_each_file_is_accepted_or_refused_as_expected(request, student, assignment, folder, column):
    client, rows = signed_in(student), expectations(request.getfixturevalue(folder))
    refused = set()
    for row in rows:
        with row["path"].open("rb") as recording:
            page = client.post(url("assignment", assignment), {"recording": recording}, follow=True)
        if page.redirect_chain:
            assert hashlib.sha256(row["path"].read_bytes()).hexdigest() in page.text
        else:
            (cause,) = page.context["form"].errors["recording"]
            assert cause.endswith(".")
            refused.add(row["file"])
    assert refused == {row["file"] for row in rows if row[column] == "refuse"}
    assert Submission.objects.exists()
