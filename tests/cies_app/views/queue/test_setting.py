"""Presets, schemes, copies, accommodations, and the preview of a change."""

import random
from dataclasses import replace

import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cies_app.adapter import Role
from cies_app.forms.assignments import rubric_grid
from cies_app.forms.assignments.rubrics import read_rubric
from cies_app.models import Assignment, CourseModel, Job, Submission
from cies_app.scheme import RubricRow, Scale, Scheme
from cies_app.services import scoring
from cies_app.services.assignments import forecast
from cies_app.services.assignments.accommodations import accommodate
from cies_app.services.assignments.assignments import (
    Marking,
    change_assignment,
    draft_of,
    set_assignment,
)
from cies_app.services.assignments.presets import PRESETS
from cies_app.services.assignments.standards import check_rubric
from cies_app.services.enrolment.courses import create_course, roster
from cies_app.workers.jobs import judging
from grading.criteria import Band, Criteria
from grading.features import Features
from tests.cies_app.classroom import decide, signed_in, url, waiting
from tests.synthetic_features import features

STRUCTURE = RubricRow("Structure", ("Lost", "Clear"))
DESCRIBED = RubricRow("Structure", ("Lost", "Clear"), ("No thread.", "One point, then the next."))
TYPED = {
    "title": "Talk",
    "due_at": "2030-07-01T17:00",
    "max_attempts": 2,
    "words_per_minute_low": 90,
    "facing_camera_use": "advice",
    "facing_camera_low": 50,
    "gesturing_use": "off",
    "passing": "A; B",
    "failing": "F",
    "rubric": "Structure: Clear, Lost",
    "practice_runs": 0,
    "anonymous": "on",
    "blind_percent": 25,
}


def as_shown(page):
    values = {field.name: field.value() for field in page.context["form"]}
    return {name: value for name, value in values.items() if value is not None}


def test_all_that_is_typed_is_kept_and_an_untouched_form_changes_nothing(teacher, course):
    client = signed_in(teacher)
    client.post(url("new_assignment", course), TYPED)
    draft = draft_of(teacher, assignment := Assignment.objects.get())
    assert draft.criteria == Criteria(
        {"words_per_minute": Band(90)},
        language="en",
        advice={"facing_camera": Band(0.5)},
        off=("gesturing",),
    )
    assert draft.scheme == Scheme(Scale(("F", "B", "A"), 1), (STRUCTURE,))
    assert draft.marking == Marking(0, anonymous=True, blind_share=0.25)
    address = url("edit_assignment", assignment)
    assert client.post(address, as_shown(client.get(address))).status_code == 302
    assert draft_of(teacher, Assignment.objects.get()) == draft
    assert assignment.current_criteria().number == 1


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"failing": ""}, "and one that does not"),
        ({"failing": "b"}, "comes twice"),
        ({"rubric": "Structure"}, "“Structure” needs from 2 to 9 levels"),
        ({"rubric": "- Clear"}, "title above"),
        ({"rubric": "A: x, y\na: x, y"}, "comes twice"),
        ({"rubric": "\tGood\tPoor\nPace\ta\tb\tc"}, "Name each level"),
        ({"fluency_use": "criterion"}, "needs a limit"),
        ({"blind_percent": "nan"}, "Enter a number"),
    ],
)
def test_a_wrong_scheme_is_explained(teacher, course, typed, cause):
    assert cause in signed_in(teacher).post(url("new_assignment", course), TYPED | typed).text
    assert not Assignment.objects.exists()


@pytest.mark.parametrize(
    ("typed", "row"),
    [
        ("\n Structure :Clear;Lost,\n\n", STRUCTURE),
        ("Structure\N{FULLWIDTH COLON}Clear、Lost", STRUCTURE),
        ("Structure:\n* Clear\n* Lost", STRUCTURE),
        ("Structure\n- Clear: One point, then the next.\n\n- Lost: No thread.", DESCRIBED),
        ('\tClear\tLost\nStructure\t"One point,\nthen the next."\tNo thread.\n', DESCRIBED),
        ("Pace: 2; 1,5; 1", RubricRow("Pace", ("1", "1,5", "2"))),
        ("Pace: 3,2,1", RubricRow("Pace", ("1", "2", "3"))),
    ],
)
def test_a_rubric_is_read_as_teachers_type_or_paste_it(typed, row):
    assert read_rubric(typed) == (row,)


WORDS = st.text("ab12,;: -", min_size=1, max_size=5).map(lambda text: " ".join(text.split()))
LEVELS = st.lists(st.tuples(WORDS, WORDS | st.just("")), min_size=2, max_size=3)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(LEVELS, min_size=1, max_size=2), WORDS)
def test_a_rubric_survives_being_shown_and_saved(rows, title):
    typed = "\n".join(
        f"T{number}{title}\n" + "\n".join(f"- {at}{n}: {d}" for at, (n, d) in enumerate(levels))
        for number, levels in enumerate(rows)
    )
    try:
        check_rubric(rubric := read_rubric(typed))
    except ValidationError:
        assume(False)
    sent = rubric_grid.from_data(rubric_grid.as_data(rubric_grid.grid_of(rubric)))
    assert tuple(replace(row, first_title="") for row in rubric_grid.rubric_of(sent)) == rubric


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_needs_only_a_title_and_a_reading_its_text(teacher, course, name):
    client, address = signed_in(teacher), url("new_assignment", course) + f"?preset={name}"
    form = as_shown(client.get(address)) | {"title": "Talk"}
    if name == "reading":
        assert "Give the text" in client.post(address, form).text
        form["text"] = "The black cat."
    client.post(address, form)
    made, preset = Assignment.objects.get().current_criteria().criteria, PRESETS[name].criteria
    assert (made.bands, made.advice, made.off) == (preset.bands, preset.advice, preset.off)


def test_a_copy_has_all_but_the_dates_and_goes_only_where_one_teaches(
    teacher, colleague, unit, course
):
    client = signed_in(teacher)
    client.post(url("new_assignment", course), TYPED)
    original, other = Assignment.objects.get(), create_course(teacher, unit, "Chemistry")
    address = url("new_assignment", other) + f"?copy={original.pk}"
    assert address in client.get(url("copy_assignment", original)).text
    client.post(address, as_shown(client.get(address)))
    old, new = (draft_of(teacher, each) for each in (original, other.assignments.get()))
    assert (new.criteria, new.scheme, new.marking) == (old.criteria, old.scheme, old.marking)
    assert (new.schedule.due_at, new.schedule.max_attempts) == (None, 2)
    assert signed_in(colleague).get(address).status_code == 404
    roster().withdraw(course, colleague)
    roster().enrol(course, colleague, Role.STUDENT)
    roster().enrol(other, colleague, Role.TEACHER)
    assert signed_in(colleague).get(address).status_code == 404


def test_the_service_refuses_what_the_form_would(teacher, course):
    for wrong in ({"scheme": Scheme(Scale(("A", "B"), 0))}, {"marking": Marking(blind_share=2)}):
        with pytest.raises(ValidationError):
            set_assignment(teacher, course, "Talk", **wrong)
    assert not Assignment.objects.exists()


def work_through_jobs():
    for job in Job.objects.filter(state="waiting"):
        with job.submission.features.open("rb") as stored:
            found = Features.from_bytes(stored.read())
        scoring.record_assessment(job, *judging.judge(job.submission, found))
    Job.objects.update(state="done")


@pytest.fixture
def talk(assignment, enrol):
    """Synthetic features, judged as a worker judges them."""

    def talk(name, **found):
        submission = waiting(assignment, enrol(name), playback=None)
        submission.features.save("features", ContentFile(features(20, **found).to_bytes()))
        Job.objects.create(submission=submission, course=assignment.course, kind="analyse")
        work_through_jobs()
        return Submission.objects.get(pk=submission.pk)

    return talk


def verdicts():
    return dict(Submission.objects.values_list("pk", "verdict"))


def test_the_preview_is_what_scoring_again_then_gives(teacher, course, assignment, talk):
    chance, moved = random.Random(0), 0
    made = [
        talk(
            f"S{number}",
            words_per_minute=60 + 20 * number,
            text=chance.choice(["a period", "a swing"]),
            problems=["truncated"] * (number % 4 == 0),
        )
        for number in range(8)
    ]
    decide(teacher, made[1], made[1].verdict, and_release=True)
    accommodate(teacher, course, made[2].student, ["words_per_minute"])
    work_through_jobs()
    for low, terms, language in ((150, (), "en"), (50, ("period",), "en"), (50, (), "de")):
        bands = {"words_per_minute": Band(low, 190), "speech_share": Band(0.4)}
        criteria, before = Criteria(bands, terms, language=language), verdicts()
        outlook = forecast.forecast(teacher, assignment, criteria)
        assert (verdicts(), outlook.judged, outlook.is_sample) == (before, 7, False)
        change_assignment(teacher, assignment, "Talk", "", criteria)
        work_through_jobs()
        assert before | {each.submission.pk: each.verdict for each in outlook.moves} == verdicts()
        moved += bool(outlook.moves)
    assert moved == 3


def test_the_preview_saves_nothing_and_says_what_it_cannot_tell(
    teacher, course, assignment, talk, assessed, monkeypatch
):
    talk("Ada"), talk("Bo")
    client, form = signed_in(teacher), {"title": "New", "words_per_minute_low": 150, "preview": ""}

    def preview(**more):
        return client.post(url("edit_assignment", assignment), form | more).text

    assert "2 verdicts of 2 would move." in preview()
    assert "1 submission could not be read" in preview()
    assert (Assignment.objects.get().title, assignment.current_criteria().number) == (
        "Pendulums",
        1,
    )
    monkeypatch.setattr(forecast, "SAMPLE_SIZE", 2)
    assert "from the 3 unreleased submissions" in preview()
    course.model = CourseModel.objects.create(unit=course.unit, version="a1")
    course.save()
    assert "No verdict moves" in preview()
    assert "known only after saving" in preview(language="de")
    assert "known only after saving" in preview(key_terms="pendulum")
    assert "would move" in preview(oral="on")


def test_an_accommodation_scores_that_students_work_again(teacher, course, talk):
    slow, other = talk("Ada", words_per_minute=40), talk("Bo", words_per_minute=40)
    client, address = signed_in(teacher), url("accommodations", course)
    page = client.post(
        address, {"student": slow.student_id, "waived": "words_per_minute"}, follow=True
    )
    assert "1 unreleased submission is being scored again" in page.text
    work_through_jobs()
    assert verdicts() == {slow.pk: "qualified", other.pk: "unqualified"}
    assert "Choose what to waive" in client.post(address, {"student": slow.student_id}).text
    client.post(address, {"withdraw": course.accommodations.get().pk})
    work_through_jobs()
    assert verdicts()[slow.pk] == "unqualified"


def test_a_class_too_large_for_a_list_is_asked_for_by_sign_in_name(
    teacher, course, student, monkeypatch
):
    monkeypatch.setattr("cies_app.forms.base.MAX_LISTED", 0)
    client, address = signed_in(teacher), url("accommodations", course)
    assert 'name="student" value="wei"' in client.get(address, {"student": student.pk}).text
    assert client.get(address, {"student": "x"}).status_code == 200
    assert "No student of this" in client.post(address, {"student": "okafor"}).text
    client.post(address, {"student": "wei", "waived": "picture"})
    assert course.accommodations.get().student == student


def test_a_teacher_hands_in_for_a_student_of_a_large_class(
    teacher, assignment, student, enrol, unscreened, monkeypatch
):
    monkeypatch.setattr("cies_app.forms.base.MAX_LISTED", 1)
    enrol("Bo Chen")
    client, address = signed_in(teacher), url("hand_in_for", assignment)
    assert "Wei Zhang" not in client.get(address).text
    assert "No student of this" in client.get(address, {"student": "okafor"}).text
    page = client.get(address, {"student": "wei"})
    assert f'value="{student.pk}" selected>Wei Zhang' in page.text
    assert "Bo Chen" not in page.text
    sent = {"student": student.pk, "recording": ContentFile(b"a recording", "talk.mp4")}
    client.post(page.context["form_url"], sent)
    assert Submission.objects.get().student == student


def test_a_second_accommodation_takes_away_only_what_its_form_showed(teacher, course, student):
    accommodate(teacher, course, student, ["picture"])
    client, address = signed_in(teacher), url("accommodations", course)
    sent = {"student": student.pk, "waived": "fluency"}
    client.post(address, sent)
    assert set(course.accommodations.get().waived) == {"picture", "fluency"}
    client.post(f"{address}?student={student.pk}", sent)
    assert course.accommodations.get().waived == ["fluency"]


def test_an_extra_attempt_keeps_the_later_due_date(teacher, course, student):
    client = signed_in(teacher)
    client.post(url("new_assignment", course), TYPED)
    assignment = Assignment.objects.get()
    for more in ({"due_at": "2031-01-01T09:00"}, {"extra_attempts": 1}):
        client.post(url("extensions", assignment), {"student": student.pk} | more)
    extension = assignment.extensions.get()
    assert (extension.due_at.year, extension.extra_attempts) == (2031, 1)


def test_an_old_tab_does_not_undo_a_change_unasked(teacher, course):
    client = signed_in(teacher)
    client.post(url("new_assignment", course), TYPED | {"anonymous": ""})
    address = url("edit_assignment", Assignment.objects.get())
    old = as_shown(client.get(address))
    assert client.post(address, old | {"anonymous": "on"}).status_code == 302
    page = client.post(address, old | {"title": "Second talk"})
    assert "changed since you opened" in page.text
    assert Assignment.objects.get().anonymous
    client.post(address, as_shown(page))
    assert Assignment.objects.get().title == "Second talk"
