from itertools import product

import pytest
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.http import Http404

from cies_app.models import Ballot, RatingPool
from cies_app.services.teaching_evaluation import rating, rounds
from cies_app.services.teaching_evaluation.closing import close_round
from cies_app.services.teaching_evaluation.scale import LEVELS
from grading.assessment import OralScores
from tests.cies_app.classroom import assess, decide, signed_in, waiting
from tests.cies_app.services.teaching_evaluation.rounds import answer, appraise, enrol, levels, url


def database():
    """Every table as it is stored, SQLite's own row order included."""
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        return {name: cursor.execute(f"SELECT rowid, * FROM {name}").fetchall() for name in tables}


def test_the_database_is_the_same_whoever_gave_which_answer_and_when(evaluation, students):
    stored = []
    for people, given in product(
        [students[:5], students[4::-1]], [LEVELS, (0.5, 1, 0.1, 0.7, 0.3)]
    ):
        with transaction.atomic():
            for student, level in zip(people, given, strict=True):
                answer(evaluation, [student], level)
            stored.append(database())
            transaction.set_rollback(True)
    assert stored == [stored[0]] * 4
    assert stored[0] != database()


def test_the_admin_has_no_page_for_answers_or_ballots():
    assert not admin.site.is_registered(RatingPool)
    assert not admin.site.is_registered(Ballot)


def test_a_student_answers_once(evaluation, students):
    answer(evaluation, students[:1])
    with pytest.raises(ValidationError, match="already"):
        answer(evaluation, students[:1], 0.1)
    assert RatingPool.objects.get().ratings == [[[0.7] * 25, 0.7]]


@pytest.mark.parametrize(
    ("given", "comment"),
    [(levels(A1=None), ""), (levels(B2=0.6), ""), (levels(Z9=0.7), ""), (levels(), "It was me.")],
)
def test_a_refused_answer_does_not_use_up_the_ballot(evaluation, students, given, comment):
    with pytest.raises(ValidationError):
        rating.rate(students[0], evaluation.pk, given, comment)
    assert not rating.task_for(students[0], evaluation.pk).done


def test_four_students_leave_no_trace(head, expert, evaluation, students, closed):
    appraise(head, evaluation, expert, levels(1.0))
    answer(evaluation, students[:4], 0.1)
    figures = closed()
    assert (figures["score"], figures["overall"], figures["agreement"]) == (1, 1, None)
    assert [group["group"] for group in figures["groups"]] == ["expert"]
    assert evaluation.round.method["overall_ratings"] == 1
    assert not RatingPool.objects.exists()
    assert not Ballot.objects.exists()


def test_watching_an_open_round_shows_only_each_fifth_answer(head, teacher, evaluation, students):
    round = evaluation.round
    clients = [signed_in(head), signed_in(teacher)]
    addresses = [
        url("api_teaching_reports"),
        url("api_teaching_round", round),
        url("api_teaching_evaluations", round),
        url("teaching_report", evaluation),
        url("teaching_round_sheet", round, "csv"),
    ]

    def seen():
        responses = [client.get(address) for client, address in product(clients, addresses)]
        return [each.text if each.status_code == 200 else each.status_code for each in responses]

    views = [seen()]
    for student in students[:6]:
        answer(evaluation, [student])
        views.append(seen())
    assert [view == views[0] for view in views] == [True] * 5 + [False] * 2
    assert views[5] == views[6]
    assert views[6][3:5] == [404, 404]


def test_a_closed_round_takes_nothing_and_never_changes(head, evaluation, students, closed):
    answer(evaluation, students[:5])
    figures = closed()
    with pytest.raises(ValidationError, match="closed"):
        answer(evaluation, students[5:], 0.1)
    students[0].delete()
    before = database()
    assert closed() == figures
    assert database() == before


def test_accounts_added_after_the_opening_cannot_answer(course, evaluation):
    with pytest.raises(Http404):
        answer(evaluation, enrol(course, 1, "late"))


def test_a_class_of_four_is_not_asked(head, unit, course):
    students = enrol(course, 4)
    rounds.open_round(head, unit, "Autumn", [course.key])
    assert rating.open_tasks(students[0]) == []


def test_class_results_hide_small_groups_and_small_changes(head, unit, teacher, course, assignment):
    students = iter(enrol(course, 16))

    def shown_after(count, grade, and_release=True):
        for _ in range(count):
            oral = OralScores(fluency=6.4 if grade == "qualified" else None)
            submission = assess(waiting(assignment, last := next(students)), oral=oral)
            decide(teacher, submission, grade, reason="By rule.", and_release=and_release)
        round = rounds.open_round(head, unit, last.username, [course.key])
        close_round(head, round)
        return round.evaluations.get().class_results

    assert shown_after(4, "qualified") == []
    assert shown_after(1, "qualified", and_release=False) == []
    [first] = shown_after(2, "qualified")
    assert first["grades"] == {"students": 6, "qualified": None, "mostly": "qualified"}
    assert (first["words_per_minute"]["mean"], first["fluency"]["mean"]) == (61, 6.4)
    assert shown_after(4, "unqualified") == [first]
    [last] = shown_after(1, "unqualified")
    assert last["grades"] == {"students": 11, "qualified": 6, "mostly": None}
    assert last["fluency"] == first["fluency"]
