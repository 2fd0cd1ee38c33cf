"""Follows docs/adding-a-measure.md in a copy of the source."""

import re

import pytest

from grading.registry import Measure
from tests.measures.source_copy import copy_of_the_source, python_in, released_site
from tests.processes import ROOT

PAGE = ROOT / "docs/adding-a-measure.md"
CHANGE = re.compile(r"```diff\n--- (\S+)\n (.+\n)((?:\+.*\n)+)```")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = copy_of_the_source(tmp_path_factory.mktemp("source"))
    changes = CHANGE.findall(PAGE.read_text("utf-8"))
    assert 0 < len({path for path, _, _ in changes}) <= 3
    for path, before, added in changes:
        text = (folder / path).read_text("utf-8")
        assert text.count(before) == 1
        changed = text.replace(before, before + re.sub(r"(?m)^\+", "", added))
        (folder / path).write_text(changed, "utf-8")
    return folder


def test_the_sample_reaches_the_form_the_desk_rest_and_an_accommodation(source):
    checks = ROOT / "tests/measures/with_the_sample.py"
    copy_first = ("-o", f"pythonpath={source} {ROOT}", "-o", "django_find_project=false")
    printed = python_in(source, "-m", "pytest", checks, *copy_first)
    assert re.search(r"=+ \d+ passed in", printed)


def test_the_command_reports_the_sample_beside_the_released_model(source, shared, talk, tmp_path):
    (model,) = released_site(shared, tmp_path).rglob("model.safetensors")
    report = python_in(source, "-m", "cies_app.standalone", "assess", talk, "--model", model.parent)
    assert "by the model, probability of qualified" in report
    assert re.search(r"Height of the face +[1-9]\d%", report)


def test_a_measure_must_name_its_channel():
    with pytest.raises(TypeError, match="channel"):
        Measure(name="face_height", label="Height of the face", proxies=())
