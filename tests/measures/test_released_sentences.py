"""The assessments that the first release stored, read after an upgrade."""

import json
import re
from pathlib import Path

import pytest

from tests.measures.source_copy import copy_of_the_source, python_in, released_site
from tests.processes import ROOT, query

# As that release translated each of its stored sentences, with # for a figure.
CHINESE = json.loads(Path(__file__).with_name("released_chinese.json").read_text("utf-8"))
FIGURE = re.compile(r"\d+(?:\.\d+)?")
READ = """
import json
from django.utils import translation
from cies_app.models import Assessment
from grading.stored.assessments import as_json
for language in ("en", "zh-hans"):
    with translation.override(language):
        print(json.dumps([as_json(each.findings) for each in Assessment.objects.order_by("pk")]))
"""


def sentences_in(results):
    lists = ("problems", "checks", "advice", "moments")
    return [
        sentence
        for result in results
        for sentence in (*result["reasons"], *(e["message"] for n in lists for e in result[n]))
    ]


def read_with(source, site):
    printed = python_in(source, "manage.py", "shell", "-v", 0, "-c", READ, CIES_DATA=site)
    return map(json.loads, printed.splitlines())


def holds(now, then):
    """All that was stored is there. Fields and measures may have been added since."""
    if isinstance(then, dict):
        return all(holds(now[name], then[name]) for name in then)
    if isinstance(then, list):
        return all(holds(*pair) for pair in zip(now, then, strict=True))
    return now == then


@pytest.fixture(scope="module")
def upgraded(shared, tmp_path_factory):
    site = released_site(shared, tmp_path_factory.mktemp("released"))
    rows = query(site / "site.sqlite3", "SELECT result FROM cies_app_assessment ORDER BY id")
    python_in(ROOT, "manage.py", "migrate", CIES_DATA=site)
    return site, [json.loads(result) for (result,) in rows]


def assert_reads_as_released(chinese, stored):
    for now, then in zip(sentences_in(chinese), sentences_in(stored), strict=True):
        assert FIGURE.sub("#", now) == CHINESE[FIGURE.sub("#", then)]
        assert sorted(FIGURE.findall(now)) == sorted(FIGURE.findall(then))


def test_they_read_the_same_in_english_and_chinese(upgraded):
    site, stored = upgraded
    english, chinese = read_with(ROOT, site)
    assert len(stored) == 29
    assert holds(english, stored)
    assert_reads_as_released(chinese, stored)


def test_no_sentence_is_left_in_the_rows(upgraded):
    site, stored = upgraded
    columns = "SELECT result FROM cies_app_assessment UNION SELECT early_problems"
    kept = str(query(site / "site.sqlite3", f"{columns} FROM cies_app_submission"))
    assert [sentence for sentence in set(sentences_in(stored)) if sentence in kept] == []


def test_they_are_still_translated_after_a_rewording(upgraded, tmp_path):
    site, stored = upgraded
    source = copy_of_the_source(tmp_path)
    # Of the same length, so that the compiled catalogue needs no gettext to stay sound.
    for name in ("grading/registry.py", "cies_app/locale/zh_Hans/LC_MESSAGES/django.mo"):
        path = source / name
        path.write_bytes(path.read_bytes().replace(b"The pace is %(", b"The rate is %("))
    english, chinese = read_with(source, site)
    reworded = [each.replace("The pace is", "The rate is") for each in sentences_in(stored)]
    assert sentences_in(english) == reworded != sentences_in(stored)
    assert_reads_as_released(chinese, stored)
