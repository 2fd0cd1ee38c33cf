import sys

import pytest

from cies_app.standalone.settings import variables
from grading.errors import BadInput
from tests.processes import run


def test_an_administrator_changes_a_limit_by_its_variable(tmp_path):
    show = "from cies_app.conf import setting; print(setting('MAX_UPLOAD_BYTES'))"

    done = run(
        *(sys.executable, "-c", show),
        DJANGO_SETTINGS_MODULE="cies_app.standalone.settings",
        CIES_DATA=tmp_path,
        CIES_MAX_UPLOAD_BYTES="5000",
    )

    assert done.stdout == "5000\n"


@pytest.mark.parametrize(
    ("read", "variable", "text"),
    [
        (variables.numbers, "CIES_MAX_UPLOAD_BYTES", "4GB"),
        (variables.numbers, "CIES_BLOCK_SECONDS", "0"),
        (variables.mail, "CIES_EMAIL_URL", "mail.school.example"),
        (variables.mail, "CIES_EMAIL_URL", "smtp://cies:hunter2/x@mail.school.example"),
        (variables.time_zone, "CIES_TIME_ZONE", "Paris"),
        (variables.time_zone, "CIES_TIME_ZONE", "Europe"),
        (variables.themes, "CIES_THEME", "no-such-folder"),
    ],
)
def test_a_wrong_variable_is_named_without_its_password(read, variable, text):
    with pytest.raises(BadInput, match=variable) as refusal:
        read({variable: text})

    assert "hunter2" not in str(refusal.value)
