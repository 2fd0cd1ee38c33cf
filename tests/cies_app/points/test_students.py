"""Students see the points only if their teacher shares them."""

import json
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest

from cies_app.models import Submission
from cies_app.services.administration.student_export import own_data
from cies_app.services.assignments.assignments import amend
from cies_app.services.students.feedback import feedback_on
from cies_app.services.ticking.ticks import tick
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import decide, signed_in, url, waiting
from tests.cies_app.points.talks import FINE, LENGTH, MASS, SAID, WELL_DELIVERED, judged, share
from tests.cies_app.views.desk.marking import change, fresh


def practice_run(assignment, student, *statuses):
    run = change(waiting(assignment, student), practice=True)
    return judged(run, *statuses, **WELL_DELIVERED)


def all_that_is_told(student, released, run):
    client, caller, assignment = signed_in(student), Caller(student), released.assignment
    pages = [url(name, assignment) for name in ("assignment", "practice")]
    pages += [url("submission", released), url("print_feedback", released), url("submission", run)]
    archive = ZipFile(BytesIO(client.post(url("my_data")).getvalue()))
    answers = [caller.get("task", assignment), caller.get("feedback", released)]
    return {
        **{page: client.get(page).text for page in pages},
        **{each.get("id", "feedback"): json.dumps(each) for each in answers},
        "advice": json.dumps(caller.get("advice", run)),
        "archive": "".join(archive.read(n).decode(errors="replace") for n in archive.namelist()),
    }


def test_nothing_names_or_counts_a_hidden_point(teacher, student, assignment, lacking):
    tick(teacher, lacking, "heavy", "covered")
    draft = Caller(teacher).get("desk", lacking)["drafted_feedback"]
    decide(teacher, fresh(lacking), comment=draft, and_release=True)
    run = practice_run(assignment, student, "covered", "contradicted")
    for place, text in all_that_is_told(student, lacking, run).items():
        assert "Zq" not in text, place
        assert "Points" not in text, place
    assert feedback_on(student, fresh(lacking)).reasons == [
        "The talk does not get across all that your teacher was looking for."
    ]
    share(teacher, assignment)
    for place, text in all_that_is_told(student, lacking, run).items():
        assert "Zqmass" in text, place


def test_practice_tells_the_same_whatever_becomes_of_hidden_points(student, assignment):
    run = practice_run(assignment, student, "covered", "covered", "covered")
    before = Caller(student).get("advice", run), Caller(student).get("submission", run)
    judged(run, "missing", "contradicted", "unsure", "covered", **WELL_DELIVERED)
    assert (Caller(student).get("advice", run), Caller(student).get("submission", run)) == before


def test_shared_points_come_with_the_students_words_and_no_list_of_misconceptions(
    teacher, student, assignment, lacking
):
    share(teacher, assignment)
    tick(teacher, lacking, "mass", "covered")
    decide(teacher, fresh(lacking), "qualified", and_release=True)
    told = Caller(student).get("feedback", lacking)
    assert [(each["status"], each["ticked"], each["quote"]) for each in told["points"]] == [
        ("covered", False, SAID[0]),
        ("covered", True, SAID[1]),
        ("unsure", False, None),
    ]
    assert (told["misconceptions"], told["reasons"]) == ([], [FINE])
    assert Caller(student).get("task", assignment)["criteria"]["misconceptions"] == []


def test_cies_does_not_contradict_a_grade_that_overruled_it(teacher, student, assignment, lacking):
    share(teacher, assignment)
    decide(teacher, lacking, "qualified", reason="You did say it.", and_release=True)
    assert {each.status for each in feedback_on(student, fresh(lacking)).told.points} == {"unsure"}


def test_a_point_that_was_removed_before_sharing_stays_hidden(
    teacher, student, assignment, lacking
):
    decide(teacher, lacking, and_release=True)
    amend(teacher, assignment, lambda d: replace(d, criteria=replace(d.criteria, points=(LENGTH,))))
    share(teacher, assignment)
    (_, folder) = own_data(student)
    assert [each["point"] for each in folder.record["points"]] == [LENGTH.text]


def test_an_earlier_wording_and_a_point_turned_misconception_stay_hidden(
    teacher, student, assignment, lacking
):
    decide(teacher, lacking, and_release=True)
    now = {"points": (replace(LENGTH, text="Length matters."),), "misconceptions": (MASS,)}
    amend(teacher, assignment, lambda d: replace(d, criteria=replace(d.criteria, **now)))
    share(teacher, assignment)
    told = feedback_on(student, fresh(lacking)).told
    assert ([each.point for each in told.points], told.misconceptions) == (["Length matters."], ())


def test_content_is_no_reason_once_ticks_under_a_hidden_verdict_have_cleared_it(
    teacher, student, lacking
):
    tick(teacher, change(lacking, blind=True), "mass", "covered")
    decide(teacher, fresh(lacking), "unqualified", reason="It is read out.", and_release=True)
    assert feedback_on(student, fresh(lacking)).reasons == ["It is read out."]


@pytest.mark.parametrize("state", [Submission.State.ASSESSED, Submission.State.DECIDED])
def test_shared_points_tell_nothing_of_unreleased_work(
    teacher, student, assignment, lacking, state
):
    share(teacher, assignment)
    if state == Submission.State.DECIDED:
        decide(teacher, lacking)
    assert "Not made" not in signed_in(student).get(url("submission", lacking)).text
    Caller(student).get("points", lacking, status=404)
