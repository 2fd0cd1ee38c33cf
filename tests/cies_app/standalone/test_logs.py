import logging

import pytest
from django.urls import path
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.fault_logging import describe, trace
from cies_app.standalone import urls as site_urls
from cies_app.standalone.logs import Discreet

PERSONAL = "Wei Zhang"


def broken_page(request, token):
    raise ValueError(f"{token} of {PERSONAL}")


urlpatterns = [path("invitations/<token>/", broken_page), *site_urls.urlpatterns]


@pytest.fixture
def log(caplog, monkeypatch):
    # Every test of a run has this one handler.
    monkeypatch.setattr(caplog.handler, "formatter", Discreet("%(name)s: %(message)s"))
    return caplog


@pytest.mark.urls(__name__)
def test_a_failed_page_is_logged_by_its_pattern_and_its_place(db, client, log):
    client.raise_request_exception = False

    assert client.get("/invitations/s3cret/?student=Zhang").status_code == 500

    assert "500 at /invitations/<token>/" in log.text
    assert "in broken_page" in log.text
    assert "s3cret" not in log.text
    assert "Zhang" not in log.text


def test_a_librarys_words_are_withheld_and_our_own_are_not(log):
    library, own = logging.getLogger("django_auth_ldap"), logging.getLogger("cies_app.workers")

    library.warning("Refused %s after %d tries", PERSONAL, 3)
    library.warning("Refused %(who)s", {"who": PERSONAL})
    library.warning("Refused " + PERSONAL)
    own.warning("The %s worker: %s", "sound", OSError(28, "Full", f"{PERSONAL}.mp4"))

    assert "Refused … after 3 tries" in log.text
    assert "The sound worker: OSError: No space left on device" in log.text
    assert PERSONAL not in log.text


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from([ValueError, KeyError, OSError, ExceptionGroup]), min_size=1))
def test_no_message_in_any_chain_of_faults_is_told(kinds):
    error = None
    for number, kind in enumerate(kinds):
        try:
            inner = [[ValueError(PERSONAL)]] if kind is ExceptionGroup else []
            raise kind(PERSONAL, *inner) from error
        except Exception as raised:
            raised.add_note(PERSONAL)
            error = raised
        assert trace(error).count("Traceback") == number + 1

    assert describe(error).startswith(kinds[-1].__name__)
    assert PERSONAL not in describe(error) + trace(error)
