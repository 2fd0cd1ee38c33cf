from copy import deepcopy

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.http import Http404

from cies_app.adapter import Role
from cies_app.models import Appraisal, Round, TeachingUnit, UnitMember
from cies_app.services.enrolment.courses import create_course, roster
from cies_app.services.teaching_evaluation import access, indices, raters, rating, rounds, scorers
from cies_app.services.teaching_evaluation.closing import close_round
from cies_app.services.teaching_evaluation.our_index import DEFINITION
from tests.cies_app.classroom import person, signed_in
from tests.cies_app.services.teaching_evaluation.rounds import (
    answer,
    appraise,
    levels,
    row,
    sheet,
    url,
)


def test_a_unit_starts_with_five_times_five_indicators(head, unit):
    index = indices.current_index(head, unit)
    assert [len(part.items) for part in index.indicators] == [5] * 5
    assert len(set(index.questions)) == 25
    assert indices.revise_index(head, unit, 1, DEFINITION) == index


def test_a_round_keeps_its_index_and_a_new_one_gets_the_new_weights(
    head, unit, course, expert, evaluation, closed
):
    edited = deepcopy(DEFINITION)
    edited[0].update(weight=80, items=["Only this"])
    indices.revise_index(head, unit, 1, edited)
    appraise(head, evaluation, expert, levels(0.5, A1=1))
    assert closed()["score"] == 0.52

    later = rounds.open_round(head, unit, "Spring", [course.key]).evaluations.get()
    given = {code: level for code, level in levels(0.5).items() if code[0] != "A"}
    appraise(head, later, expert, {**given, "A1": 1})
    close_round(head, later.round)
    assert access.report_for(head, later.pk).figures["score"] == 0.75
    assert "Only this" not in signed_in(head).get(url("teaching_report", evaluation)).text
    assert "cannot be compared" in signed_in(head).get(url("teaching_report", later)).text


@pytest.mark.parametrize(
    "change",
    [
        {"name": " "},
        {"weight": 0},
        {"items": [" "]},
        {"items": list("abcdefghijk")},
        {"items": ["x" * 201]},
        {"items": ["Twice", "twice"]},
    ],
)
def test_an_unusable_index_is_refused(head, unit, change):
    with pytest.raises(ValidationError):
        indices.revise_index(head, unit, 1, [{**DEFINITION[0], **change}, *DEFINITION[1:]])


def test_nobody_rates_a_course_that_they_teach(head, unit, teacher, course, expert):
    roster().enrol(course, expert, Role.TEACHER)
    other = create_course(head, unit, "Chemistry")
    round = rounds.open_round(head, unit, "Autumn", [course.key, other.key])
    [named] = raters.name_rater(head, round, str(teacher.pk), "peer")
    assert named.evaluation.course == other
    roster().withdraw(course, teacher)
    for evaluation in round.evaluations.filter(course=course):
        with pytest.raises(ValidationError, match="cannot rate"):
            raters.name_rater(head, round, str(teacher.pk), "peer", [evaluation.pk])
    roster().enrol(other, teacher, Role.TEACHER)
    with pytest.raises(Http404):
        rating.rate(teacher, named.evaluation.pk, levels())


def test_another_units_courses_and_staff_cannot_be_chosen(head, unit, evaluation):
    abroad, stranger = TeachingUnit.with_slug("abroad"), person("stranger")
    UnitMember.objects.create(unit=abroad, user=stranger)
    with pytest.raises(ValidationError):
        rounds.open_round(head, unit, "Spring", [create_course(stranger, abroad, "Law").key])
    with pytest.raises(ValidationError):
        raters.name_rater(head, evaluation.round, str(stranger.pk), "expert")


def test_a_rater_who_leaves_the_unit_loses_the_form(head, expert, evaluation):
    raters.name_rater(head, evaluation.round, str(expert.pk), "expert")
    assert len(rating.open_tasks(expert)) == 1
    UnitMember.objects.filter(user=expert).delete()
    assert rating.open_tasks(expert) == []


def test_a_rater_can_be_withdrawn_only_before_rating(head, expert, evaluation):
    [named] = raters.name_rater(head, evaluation.round, str(expert.pk), "expert")
    raters.withdraw_rater(head, evaluation.round, named.pk)
    appraise(head, evaluation, expert, levels(0.1))
    with pytest.raises(ValidationError, match="stays"):
        raters.withdraw_rater(head, evaluation.round, Appraisal.objects.get().pk)


def test_a_second_click_opens_no_second_round(head, unit, course, evaluation):
    with pytest.raises(ValidationError, match="this name"):
        rounds.open_round(head, unit, " autumn", [course.key])


def test_an_interrupted_closing_stays_closed_and_can_be_finished(
    head, teacher, evaluation, students, closed, monkeypatch
):
    answer(evaluation, students[:5])
    with monkeypatch.context() as patch:
        patch.delattr("cies_app.services.teaching_evaluation.figures.figures_of")
        with pytest.raises(ImportError):
            closed()
    assert Round.objects.get().state == "closing"
    assert not access.reports_of(teacher)
    with pytest.raises(ValidationError, match="closed"):
        answer(evaluation, students[5:])
    assert "Make the reports" in signed_in(head).get(url("teaching_round", evaluation.round)).text
    assert closed()["score"] == 0.7


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("way", ["teaching", "api_teaching"])
def test_training_holds_no_transaction_even_where_the_host_wraps_each_request(
    head, unit, evaluation, monkeypatch, way
):
    held, scorer_for = [], scorers.scorer_for

    def watched(round):
        held.append(connection.in_atomic_block)
        return scorer_for(round)

    monkeypatch.setattr(scorers, "scorer_for", watched)
    monkeypatch.setitem(connection.settings_dict, "ATOMIC_REQUESTS", True)
    client = signed_in(head)
    client.post(url(f"{way}_close", evaluation.round))
    form = {"name": "Old", "held_on": "2020-01-31", "scale": "levels", "group": "peer"}
    client.post(url(f"{way}_past_ratings", unit.slug), {**form, "file": sheet([row()])})
    assert held == [False, False]
