import os
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import asdict

import pytest
from django.core.checks import run_checks
from django.db import connection
from playwright.sync_api import expect

from cies_app.services.shared import language_model
from tests.cies_app.classroom import signed_in, url
from tests.language_models import KEY, stand_in

WRITTEN = "You did not explain why cracks grow."
REWORDED = "You did not yet explain <b>why</b> cracks grow."


@pytest.fixture
def asked(settings, unit):
    with stand_in(lambda _: {"lines": [REWORDED]}, timeout_seconds=100) as (server, asked):
        settings.CIES = {**settings.CIES, "LLM": asdict(server)}
        yield asked


def reword(user, submission, text=WRITTEN):
    return signed_in(user).post(url("reword_feedback", submission), {"text": text})


def test_it_is_off_by_default(teacher, assessed):
    assert "language model" not in signed_in(teacher).get(url("submission", assessed)).text
    assert reword(teacher, assessed).status_code == 422


def test_opening_the_desk_asks_nothing_and_shows_no_key(teacher, assessed, asked):
    page = signed_in(teacher).get(url("submission", assessed)).text

    assert "Reword with the language model" in page
    assert KEY not in page
    assert asked == []


def test_a_teacher_gets_another_wording_and_the_name_is_not_sent(teacher, assessed, asked):
    answer = reword(teacher, assessed, f"Thank you, Wei.\r\n{WRITTEN}")

    assert answer.json() == {"text": f"Thank you, Wei.\n{REWORDED}"}
    assert "Wei" not in str(asked[0].messages)


def test_a_wording_that_says_something_else_is_not_offered(teacher, assessed, asked):
    answer = reword(teacher, assessed, "You explained why cracks grow.")

    assert (answer.status_code, list(answer.json()), len(asked)) == (422, ["refusal"], 1)


@pytest.mark.parametrize("text", [" ", "a\0", "a" * 10_001], ids=["empty", "null", "long"])
def test_bad_text_is_refused_unsent(teacher, assessed, asked, text):
    assert reword(teacher, assessed, text).status_code == 422
    assert asked == []


def test_a_student_cannot_ask(student, assessed, asked):
    assert reword(student, assessed).status_code == 404
    assert asked == []


def test_few_pages_wait_for_it_and_not_for_long(teacher, assessed, asked):
    with ExitStack() as pages:
        for _ in range(language_model.MAX_PAGES_WAITING):
            server = pages.enter_context(language_model.server_for_page())
            assert server.timeout_seconds == language_model.MAX_PAGE_SECONDS
        assert reword(teacher, assessed).status_code == 422
    assert reword(teacher, assessed).status_code == 200


@pytest.mark.browser
def test_the_box_changes_only_when_the_teacher_takes_the_wording(teacher, assessed, asked, visit):
    tab = visit(teacher, url("submission", assessed))
    tab.wait_for_selector("[data-ready]")
    box = tab.locator(".decision [name=comment]")
    box.fill(WRITTEN)
    tab.get_by_role("button", name="Reword with the language model").click()

    expect(tab.locator("[data-offer] p")).to_have_text(REWORDED)
    expect(box).to_have_value(WRITTEN)
    tab.get_by_role("button", name="Use this wording").click()
    expect(box).to_have_value(REWORDED)


def findings(settings, given):
    settings.CIES = {**settings.CIES, "LLM": given}
    return [each for each in run_checks(tags=["cies"]) if each.id in ("cies.E013", "cies.W002")]


@pytest.mark.parametrize(
    ("given", "named"),
    [
        (f"https://{KEY}@llm.school.example", "dictionary"),
        ({"url": "https://llm.school.example", "model": "m", "api_key": KEY}, "no keys but"),
        ({"url": "https://llm.school.example", "key": KEY}, '["model"]'),
        ({"url": f"https://a:{KEY}@llm.school.example", "model": "m"}, '["url"]'),
    ],
)
def test_a_wrong_setting_is_a_check_that_repeats_no_key(settings, given, named):
    (finding,) = findings(settings, given)

    assert named in finding.msg
    assert KEY not in str(finding)


def test_a_right_setting_passes_the_check_unless_pages_lock_sqlite(settings, monkeypatch):
    given = {"url": "https://llm.school.example/v1", "model": "m"}
    assert findings(settings, given) == []

    monkeypatch.setitem(connection.settings_dict, "ATOMIC_REQUESTS", True)
    assert len(findings(settings, given)) == (connection.vendor == "sqlite")


def test_the_ready_made_site_takes_it_from_its_variables(tmp_path):
    given = {
        "CIES_DATA": str(tmp_path),
        "CIES_LLM_URL": "http://llm.example",
        "CIES_LLM_MODEL": "m",
    }
    code = "from cies_app.standalone.settings.site import CIES; print(CIES['LLM']['url'])"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | given)

    assert printed.strip() == b"http://llm.example"
