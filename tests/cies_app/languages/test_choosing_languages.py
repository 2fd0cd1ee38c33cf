"""The languages that an assignment allows, on the form and over REST."""

import pytest

from cies_app.models import Assignment
from cies_app.services.assignments.assignments import change_assignment, set_assignment
from cies_app.services.assignments.standards import key_terms_in
from grading.criteria import Band, Criteria
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import signed_in, url

RELEASED_LANGUAGES = "en ca de es fr id it nl pl pt ru sv tr uk"
FORM = {"title": "Rain", "long_pauses_per_minute_high": 8}


def stored_language():
    return Assignment.objects.get().current_criteria().criteria.language


def as_shown(client, address):
    return {field.name: field.value() or "" for field in client.get(address).context["form"]}


@pytest.mark.parametrize(
    ("ticked", "script", "stored"),
    [
        ([], "Hant", "en"),
        (["zh"], "Hans", "zh"),
        (["zh", "en"], "Hant", "en,zh-Hant"),
        (["de", "fr"], "Hant", "de,fr"),
    ],
)
def test_ticked_languages_are_kept_and_shown_again(teacher, course, ticked, script, stored):
    client = signed_in(teacher)
    client.post(url("new_assignment", course), FORM | {"language": ticked, "script": script})
    assert stored_language() == stored
    address = url("edit_assignment", assignment := Assignment.objects.get())
    assert client.post(address, as_shown(client, address)).status_code == 302
    assert assignment.criteria_versions.count() == 1


@pytest.mark.parametrize("code", RELEASED_LANGUAGES.split())
def test_a_language_of_the_first_release_can_still_be_saved(teacher, course, code):
    signed_in(teacher).post(url("new_assignment", course), FORM | {"language": code})
    assert stored_language() == code


def test_a_form_that_came_too_late_keeps_every_tick(teacher, assignment):
    client, address = signed_in(teacher), url("edit_assignment", assignment)
    form = as_shown(client, address) | {"language": ["en", "zh"]}
    change_assignment(teacher, assignment, "Renamed", "", Criteria())
    page = client.post(address, form)
    assert "was changed since" in page.text
    assert page.context["form"]["language"].value() == ["en", "zh"]


def test_a_pace_that_no_allowed_language_has_is_no_criterion(teacher, course):
    form = {"title": "Rain", "language": "zh", "words_per_minute_low": 80}
    page = signed_in(teacher).post(url("new_assignment", course), form)
    assert "Mandarin is counted in characters" in page.text


def test_rest_takes_several_languages_in_any_spelling(teacher, course):
    caller = Caller(teacher)
    made = caller.post("assignments", course, title="Rain", criteria={"language": "zh-TW, en-GB"})
    assert made["criteria"]["language"] == "en,zh-Hant"
    for wrong in ("en,tlh", "en,", ",", "", ["en"]):
        refusal = caller.post(
            "assignments", course, title="Rain", criteria={"language": wrong}, status=400
        )
        assert "criteria.language" in str(refusal)


@pytest.mark.parametrize(
    ("language", "shown", "hidden"),
    [
        ("en", ["Words a minute", "<dd>English<"], ["Characters a minute"]),
        ("zh-Hant", ["Characters a minute", "<dd>Mandarin<"], ["Words a minute"]),
        ("en,zh", ["Words a minute", "Characters a minute", "<dd>English, Mandarin<"], []),
    ],
)
def test_a_student_sees_the_languages_and_their_own_pace(
    teacher, course, student, language, shown, hidden
):
    bands = {"words_per_minute": Band(80), "characters_per_minute": Band(100)}
    assignment = set_assignment(teacher, course, "Rain", "", Criteria(bands, language=language))
    page = signed_in(student).get(url("assignment", assignment)).text
    assert [text for text in (*shown, *hidden) if text in page] == shown


def test_key_terms_are_split_as_they_are_typed_in_chinese():
    typed = "问题，方法、结果；温度　海水 白云。Python 语言\nWHO, who, Who"  # noqa: RUF001
    assert key_terms_in(typed) == (
        *("问题", "方法", "结果", "温度", "海水", "白云", "Python 语言", "WHO", "who"),
    )


def test_reading_aloud_can_be_set_in_mandarin_as_the_preset_stands(teacher, course, student):
    client, address = signed_in(teacher), url("new_assignment", course)
    form = as_shown(client, f"{address}?preset=reading")
    client.post(address, form | {"title": "Rain", "language": "zh", "text": "下雨了"})
    page = signed_in(student).get(url("assignment", Assignment.objects.get())).text
    assert "Text read as written" in page
    assert "Fluency" not in page


def test_each_allowed_language_needs_a_criterion(teacher, course):
    form = {"title": "Rain", "language": ["en", "zh"], "fluency_low": 6}
    page = signed_in(teacher).post(url("new_assignment", course), form)
    assert "No criterion can be measured in Mandarin." in page.text
