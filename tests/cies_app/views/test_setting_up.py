import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.forms.assignments import AssignmentForm
from cies_app.models import Assignment, CourseModel, Job
from cies_app.services.assignments.assignments import Draft
from grading.criteria import Band, Criteria
from grading.registry import BOUNDS
from tests.cies_app.classroom import model_file, signed_in, url


def as_shown(form):
    return {field.name: field.value() or "" for field in form}


def test_criteria_are_read_as_teachers_type_them(teacher, course, student):
    form = {
        "title": "Pendulums",
        "seconds_low": "1,5",
        "seconds_high": "5:30",
        "speech_share_low": " 45 %",
        "key_terms": "period; Simple  harmonic motion\r\n\r\nPeriod, ,",
    }
    signed_in(teacher).post(url("new_assignment", course), form)
    assignment = Assignment.objects.get()
    assert assignment.current_criteria().criteria == Criteria(
        {"seconds": Band(90, 330), "speech_share": Band(low=0.45)},
        ("period", "Simple harmonic motion"),
        language="en",
    )
    page = signed_in(student).get(url("assignment", assignment)).text
    assert "1:30 to 5:30" in page
    assert "at least 45%" in page


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"words_per_minute_low": "200", "words_per_minute_high": "100"}, "below the lower"),
        ({"speech_share_low": "140"}, "100% at most"),
        ({"speech_share_low": "0.4"}, "Enter a percentage"),
        ({"seconds_low": "-1"}, "from zero up"),
        ({"seconds_low": "nan"}, "from zero up"),
        ({}, "at least one"),
    ],
)
def test_a_wrong_limit_is_named_and_the_rest_is_kept(teacher, course, typed, cause):
    form = {"title": "Pendulums", "instructions": "Explain the period.", **typed}
    page = signed_in(teacher).post(url("new_assignment", course), form).text
    assert cause in page
    assert "Explain the period." in page
    assert not Assignment.objects.exists()


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.sampled_from(list(BOUNDS)), st.integers(0, 100), st.integers(0, 100))
def test_saving_the_form_untouched_keeps_the_criteria(measure, one, other):
    ends = sorted(round(BOUNDS[measure].maximum * share / 100, 4) for share in (one, other))
    criteria = Criteria(
        {measure: Band(*ends)},
        ("period",),
        text="Read me.",
        language="de" if measure == "seconds" else "en",
    )
    form = AssignmentForm(as_shown(AssignmentForm(None, Draft("Pendulums", "", criteria))), Draft())
    assert form.is_valid(), form.errors
    assert form.cleaned_data["criteria"] == criteria


def test_changing_a_limit_says_what_is_scored_again(teacher, assignment, assessed):
    client, address = signed_in(teacher), url("edit_assignment", assignment)
    form = as_shown(client.get(address).context["form"]) | {"words_per_minute_low": "50"}
    page = client.post(address, form, follow=True)
    assert "1 unreleased submission is being scored again" in page.text
    assert "have changed since" in client.get(url("submission", assessed)).text


def test_giving_a_model_and_taking_it_away_both_rescore(teacher, course, assessed, tmp_path):
    client, waiting = signed_in(teacher), Job.objects.filter(kind="rescore", state="waiting")
    with model_file(tmp_path / "model.safetensors").open("rb") as file:
        page = client.post(url("model", course), {"file": file}, follow=True)
    assert "88% (76% to 95%)" in page.text
    course.refresh_from_db()
    assert (course.model.version, course.model.unit) == ("a1b2c3", course.unit)
    assert waiting.update(state="done") == 1
    client.post(url("remove_model", course))
    course.refresh_from_db()
    assert (course.model, waiting.count()) == (None, 1)


def test_another_file_is_not_taken_as_a_model(teacher, course):
    file = SimpleUploadedFile("model.safetensors", b"student,label\n")
    assert "not a model" in signed_in(teacher).post(url("model", course), {"file": file}).text
    assert not CourseModel.objects.exists()
