"""The assignment's form: what is folded away, and what a preset leaves alone."""

import re

from cies_app.models import Assignment
from cies_app.services.assignments.presets import PRESETS
from grading.criteria import Band
from tests.cies_app.classroom import signed_in, url


def as_sent(page):
    values = {field.name: field.value() for field in page.context["form"]}
    shown = {name: value for name, value in values.items() if value is not None}
    return shown | {"preset": page.context.get("preset", "")}


def test_a_preset_keeps_all_that_was_typed_and_can_be_taken_back(teacher, course):
    client, address = signed_in(teacher), url("new_assignment", course)
    typed = {
        "title": "Talk",
        "new_points": "A longer pendulum swings more slowly.",
        "language": ["en", "zh"],
        "seconds_use": "criterion",
        "seconds_high": "5:00",
        "fillers_per_minute_high": "3",
        "max_attempts": "not yet",
    }
    first = as_sent(client.get(address)) | typed
    page = client.post(address, first | {"use_preset": "oral"})
    assert not page.context["form"].errors
    assert not Assignment.objects.exists()
    assert as_sent(page).items() >= typed.items()
    back = client.post(address, as_sent(page) | {"use_preset": "presentation"})
    client.post(address, as_sent(page) | {"max_attempts": ""})
    client.post(address, as_sent(back) | {"max_attempts": "", "title": "Back"})
    for title, name in (("Talk", "oral"), ("Back", "presentation")):
        made = Assignment.objects.get(title=title).current_criteria().criteria
        preset = PRESETS[name].criteria
        assert made.bands == {**preset.bands, "seconds": Band(high=300)}
        assert made.advice == {**preset.advice, "fillers_per_minute": Band(high=3)}
        assert (made.oral, made.off, len(made.points)) == (preset.oral, preset.off, 1)


def test_a_shut_fold_tells_what_is_changed_and_one_with_an_error_is_open(teacher, course):
    client, address = signed_in(teacher), url("new_assignment", course)
    page = client.get(address)
    assert not any(each.is_changed for each in page.context["folds"].values())
    assert re.findall(r'class="card fold"( open)?>', page.text) == [""] * 4
    assert page.context["folds"]["measures"].notes[0].startswith("Criteria: ")

    sent = as_sent(page) | {"title": "Talk", "max_attempts": 2, "anonymous": "on"}
    page = client.post(address, sent | {"seconds_low": "long"})
    assert re.findall(r'class="card fold"( open)?>', page.text) == ["", "", " open", ""]
    assert page.text.count("Needs a correction") == 1

    client.post(address, sent | {"key_terms": "<b>bob</b>"})
    page = client.get(url("edit_assignment", Assignment.objects.get()))
    folds = page.context["folds"]
    assert [name for name in folds if not folds[name].is_changed] == ["language"]
    assert folds["attempts"].notes + folds["marking"].notes == [
        "Attempts: 2",
        "Hide names from markers",
    ]
    assert "Key terms: &lt;b&gt;bob" in page.text
