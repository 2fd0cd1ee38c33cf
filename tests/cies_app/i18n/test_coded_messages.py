"""The migration from stored English to codes, on what the released site does not hold."""

import re
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app import migrations
from cies_app.i18n.engine_messages import in_sentences, translated
from cies_app.models import Assessment, Submission
from grading.stored.messages import CATALOGUE, read_message
from tests.cies_app.classroom import RESULT, assess, waiting

(FILE,) = Path(migrations.__file__).parent.glob("*_coded_messages.py")
migration = import_module(f"cies_app.migrations.{FILE.stem}")
BLANK = re.compile(r"%\((\w+)\)s")
TOO_LONG = "This recording is longer than the limit of 90 seconds. Hand in a shorter one."


def migrate():
    migration.store_codes(apps, SimpleNamespace(connection=connection))


def test_every_released_code_still_has_a_wording_with_no_new_blank():
    for code, then in migration.WORDINGS.items():
        assert CATALOGUE[code]
        assert set(BLANK.findall(CATALOGUE[code])) <= set(BLANK.findall(then))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(sorted(migration.WORDINGS)), min_size=1, max_size=3),
    st.sampled_from(["7", "0.25", "12:05", "33.33%", "1e+03"]),
    st.sampled_from(["tides", "Cover it.", "100% of %(x)s", "St. Paul “the” <b>", "光合作用"]),
    st.sampled_from([[], ["Look up."], ["100% of it"]]),
)
def test_a_released_message_loses_nothing(codes, figure, term, tail):
    def worded(code, values):
        return migration.WORDINGS[code] % values

    blanks = {name: figure for code in codes for name in BLANK.findall(migration.WORDINGS[code])}
    parts = [worded(code, blanks | {"term": term}) for code in codes]
    stored = migration.coded(" ".join([*parts, *tail]))
    assert [each if isinstance(each, str) else worded(**each) for each in stored] == parts + tail


def test_advice_that_two_measures_share_goes_with_its_own_measure():
    stored = migration.coded(
        "There is speech in 99% of the time (asked: at most 90%). "
        "Give listeners a moment between your points."
    )
    assert stored[-1]["code"] == "speech_share.if_high"


@pytest.mark.parametrize("text", ["", "The moon is out.", "Cover it. ", "请换一个文件。"])
def test_a_sentence_that_is_not_recognised_stays_plain_text(text):
    assert read_message(migration.coded(text)) == migration.coded(text) == text


def test_every_row_is_converted_however_often_it_runs(assignment, student, monkeypatch):
    monkeypatch.setattr(migration, "ROWS_AT_ONCE", 2)
    for _ in range(5):
        assess(waiting(assignment, student))
    released = RESULT.as_dict() | {"reasons": ["Cover it.", "The moon is out."], "waived": []}
    Assessment._base_manager.update(result=released)
    early = [{"code": "unreadable", "start": 0, "end": 0, "message": TOO_LONG}]
    Submission.objects.update(refusal=TOO_LONG, early_problems=early)

    migrate()
    migrate()

    with translation.override("zh-hans"):
        reasons = [each.findings.reasons for each in Assessment.objects.all()]
        assert reasons == [("请讲到这个词。", "The moon is out.")] * 5
        for row in Submission.objects.values("refusal", "early_problems"):
            assert re.fullmatch(r"[^a-z]+90[^a-z]+", translated(row["refusal"]))
            assert translated(row["early_problems"][0]["message"]) == translated(row["refusal"])
            assert in_sentences(row) == {"refusal": TOO_LONG, "early_problems": early}
