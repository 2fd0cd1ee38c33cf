"""The overview's spread of marks, its points, and the passages of those that were missed."""

import pytest

from cies_app.adapter import Role
from cies_app.models import Submission
from cies_app.services.assignments.assignments import Marking, set_assignment
from cies_app.services.ticking.ticks import tick, untick
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import decide, signed_in, url
from tests.cies_app.points import talks
from tests.cies_app.services.totals import schemes
from tests.cies_app.views.desk.marking import change, fresh, joined


@pytest.fixture
def assignment(teacher, course):
    marking = Marking(blind_share=0)
    return set_assignment(teacher, course, "Pendulums", criteria=talks.CRITERIA, marking=marking)


@pytest.fixture
def talk(assignment):
    def talk(name, *statuses):
        student = joined(assignment.course, name.lower(), f"{name} Zqname", Role.STUDENT)
        return talks.talk(assignment, student, *statuses)

    return talk


def points(teacher, assignment):
    return {each["key"]: each for each in Caller(teacher).get("overview", assignment)["points"]}


def counts(teacher, assignment, key):
    return {status: n for status, n in points(teacher, assignment)[key]["talks"].items() if n}


def page(teacher, assignment):
    address = url("overview", assignment.course)
    return signed_in(teacher).get(address, {"assignment": assignment.pk}).text


def test_marks_fall_into_tenths_with_full_marks_in_the_last(teacher, course):
    assignment = schemes.talk(teacher, course, schemes.TYPED)
    for number, mark in enumerate(("0", "13.99", "14", "19", "20")):
        schemes.give(teacher, schemes.work(assignment, f"s{number}"), mark)
    found = Caller(teacher).get("overview", assignment)
    assert (found["bands"], found["median_percent"]) == ([1, 0, 0, 0, 0, 0, 1, 1, 0, 2], 70)
    shown = page(teacher, assignment)
    assert "At least half of the marks are 70% or more." in shown
    assert "80% to under 90%: 0. 90% to 100%: 2." in shown


def test_missed_points_are_named_with_passages_and_unsure_is_no_miss(teacher, assignment, talk):
    ada = talk("Ada", "covered", "contradicted", "unsure", "covered")
    bo = talk("Bo", "covered", "covered", "unsure")
    talk("Cy", "covered", "missing", "unsure")
    found = points(teacher, assignment)
    assert [key for key, each in found.items() if each["missed_by_class"]] == ["mass", "heavy"]
    said = [
        (each["submission"], each["status"], each["start"]) for each in found["mass"]["passages"]
    ]
    assert said == [(str(ada.pk), "contradicted", 4), (str(bo.pk), "covered", 4)]
    shown = page(teacher, assignment)
    assert f"{url('video', ada)}#t=4,6.5" in shown
    assert "Missed in 2 of 3 talks" in shown
    assert "A misconception, stated in 1 of 3 talks" in shown
    assert all(count in shown for count in (">Contradicted: 1<", ">Unsure: 3<", ">Stated: 1<"))
    assert "1 of 1" not in shown
    assert "the &lt;b&gt;bob" in shown
    assert talks.MASS.text in signed_in(teacher).get(url("overview", assignment.course)).text


def test_a_tick_counts_in_place_of_the_finding_before_and_after_release(teacher, assignment, talk):
    ada = talk("Ada", "covered", "missing")
    tick(teacher, ada, "mass", "covered")
    assert counts(teacher, assignment, "mass") == {"covered": 1}
    untick(teacher, fresh(ada), "mass")
    assert counts(teacher, assignment, "mass") == {"missing": 1}
    decide(teacher, fresh(ada), and_release=True)
    tick(teacher, fresh(ada), "length", "contradicted")
    assert counts(teacher, assignment, "length") == {"contradicted": 1}
    [passage] = points(teacher, assignment)["length"]["passages"]
    assert (passage["status"], passage["ticked"]) == ("contradicted", True)


def test_hidden_verdicts_practice_and_replaced_attempts_leave_no_trace(teacher, assignment, talk):
    ada = talk("Ada", "covered", "covered")
    talks.talk(assignment, ada.student, "covered", "contradicted")
    before = points(teacher, assignment)
    assert [each["status"] for each in before["mass"]["passages"]] == ["contradicted"]
    blind = change(talk("Bo", "missing", "contradicted"), blind=True)
    tick(teacher, blind, "mass", "covered")
    Submission.objects.filter(pk=talk("Cy", "missing", "contradicted").pk).update(practice=True)
    assert points(teacher, assignment) == before
    decide(teacher, fresh(blind))
    assert counts(teacher, assignment, "mass") == {"contradicted": 1, "covered": 1}


def test_hidden_names_and_a_second_markers_ticks_stay_hidden(teacher, course, assignment, talk):
    change(assignment, anonymous=True, double_marking=True)
    ada = talk("Ada", "covered", "contradicted")
    before = points(teacher, assignment)
    tick(joined(course, "haddad"), fresh(ada), "mass", "covered")
    after = points(teacher, assignment)
    assert after == before
    assert "Zqname" not in page(teacher, assignment) + str(after)
    assert after["mass"]["passages"][0]["student"].startswith("Student ")
