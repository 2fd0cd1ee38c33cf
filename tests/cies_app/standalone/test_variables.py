import string
import sys
from urllib.parse import quote

import pytest
from hypothesis import given, settings, strategies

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
        (variables.mail, "CIES_EMAIL_URL", "smtp+tls://cies:#hunter2@mail.school.example"),
        (variables.mail, "CIES_EMAIL_URL", "smtp+tls://cies:25/hunter2@mail.school.example"),
        (variables.mail, "CIES_EMAIL_URL", "smtp+tls://cies:hunter2%C3%A4@mail.school.example"),
        (variables.time_zone, "CIES_TIME_ZONE", "Paris"),
        (variables.time_zone, "CIES_TIME_ZONE", "Europe"),
        (variables.themes, "CIES_THEME", "no-such-folder"),
    ],
)
def test_a_wrong_variable_is_named_without_its_password(read, variable, text):
    with pytest.raises(BadInput, match=variable) as refusal:
        read({variable: text})

    assert "hunter2" not in str(refusal.value)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(strategies.text(string.printable, min_size=1))
def test_any_percent_encoded_password_is_read_as_it_was(password):
    url = f"smtp+tls://cies@school.example:{quote(password, safe='')}@mail.school.example:587"

    found = variables.mail({"CIES_EMAIL_URL": url})

    names = ("EMAIL_HOST_USER", "EMAIL_HOST_PASSWORD", "EMAIL_HOST")
    assert [found[name] for name in names] == [
        "cies@school.example",
        password,
        "mail.school.example",
    ]


@pytest.mark.parametrize("scheme", ["smtp", "smtps", "smtp+tls", "smtp+ssl"])
def test_port_465_speaks_tls_from_the_start(scheme):
    found = variables.mail({"CIES_EMAIL_URL": f"{scheme}://mail.school.example:465"})

    assert (found["EMAIL_USE_SSL"], found["EMAIL_USE_TLS"]) == (True, False)
