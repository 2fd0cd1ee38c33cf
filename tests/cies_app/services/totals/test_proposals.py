"""With no trained model, a row's tie proposes its level, or the desk says why it cannot."""

from dataclasses import replace

import pytest

from cies_app.scheme import POINTS_MADE, Scale, Scheme, Tie
from cies_app.services.marking.proposals import Evidence, propose
from cies_app.services.queues import batches
from cies_app.services.queues.selection import Selection
from grading import assessment as engine
from grading.criteria import Band, Criteria, Point
from tests.cies_app.classroom import assess
from tests.cies_app.services.totals.schemes import CONTENT, DELIVERY, SUMMED, label, talk, work
from tests.cies_app.views.desk.marking import SCALE

ROWS = (
    replace(CONTENT, tie=Tie(POINTS_MADE)),
    replace(DELIVERY, tie=Tie("words_per_minute", (Band(90, 200), Band(120, 160)))),
)
TIED = replace(SUMMED, rubric=ROWS)
TO_MAKE = Criteria(points=tuple(Point(f"Fact {n} holds.", required=False) for n in range(4)))
STATUSES = {"+": "covered", "-": "missing", "!": "contradicted", "?": "unsure"}


def found(points="++++", pace=140.0, problem=None):
    results = (engine.PointResult(f"Fact {n} holds.", STATUSES[s]) for n, s in enumerate(points))
    return {
        "points": tuple(results),
        "measures": engine.Measures(words_per_minute=pace),
        "problems": (engine.Problem(problem, 0, 5, "A fault."),) if problem else (),
    }


@pytest.mark.parametrize(
    ("evidence", "total", "cause"),
    [
        (found(), "20/20", ""),
        (found("+++!", pace=160.6), "12.5/20", ""),
        (found("++?-", problem="dark"), "15.5/20", ""),
        (found("+++?"), "", "depends on 1 point to make"),
        (found(""), "", "waits for the points to make"),
        (found(pace=None), "", "was not taken"),
        (found(problem="noisy"), "", "problem with the recording"),
        (found("+---", pace=60.0), "2/20", "and the verdict disagree"),
    ],
)
def test_a_total_is_proposed_only_from_what_is_sure(evidence, total, cause):
    proposal = propose("qualified", Evidence(**evidence), TIED)
    assert proposal.label == total
    assert cause in proposal.obstacle if cause else not proposal.obstacle


@pytest.mark.parametrize(
    ("scheme", "verdict", "level", "cause"),
    [
        (Scheme(SCALE, ROWS), "qualified", "B", ""),
        (Scheme(SCALE, ROWS), "unqualified", "", "and the verdict disagree"),
        (Scheme(SCALE, (ROWS[0], DELIVERY)), "qualified", "", "“Delivery” is not tied"),
        (Scheme(SCALE), "qualified", "", "tie each row"),
        (Scheme(Scale(("F", "B", "A"), 1)), "unqualified", "F", ""),
        (Scheme(SCALE, ROWS), "cannot_assess", "", "no proposed grade"),
    ],
)
def test_a_level_of_a_scale_never_contradicts_the_verdict(scheme, verdict, level, cause):
    proposal = propose(verdict, Evidence(**found("++--")), scheme)
    assert proposal.level_name == level
    assert cause in proposal.obstacle if cause else not proposal.obstacle


def test_a_learnt_level_against_the_verdict_is_named_as_the_cause():
    evidence = Evidence(levels={SCALE.key: engine.ProposedLevel(0, ())})
    assert "The model's level" in propose("qualified", evidence, Scheme(SCALE)).obstacle


@pytest.mark.parametrize(
    ("scheme", "labels"), [(TIED, ["20/20", "13.5/20"]), (Scheme(SCALE, ROWS), ["A", "B"])]
)
def test_what_is_proposed_is_confirmed_in_bulk_and_released_while_it_holds(
    teacher, course, scheme, labels
):
    assignment = talk(teacher, course, scheme, criteria=TO_MAKE)
    ana, bo = work(assignment, "ana", **found()), work(assignment, "bo", 1, **found("++--"))
    work(assignment, "cy", **found("+++?"))
    summary = batches.to_confirm(teacher, assignment, Selection())
    assert [line.label for line in summary.lines] == labels
    assert ["yet to settle" in cause for _, cause in summary.left_out] == [True]
    batches.confirm(teacher, assignment, {line.submission.pk: line.seen for line in summary.lines})
    assert [label(ana), label(bo)] == labels
    assess(ana, verdict="qualified", **found("++--"))
    summary = batches.to_release(teacher, assignment, Selection())
    assert [line.submission for line in summary.lines] == [bo]
    assert batches.release(teacher, assignment, {bo.pk: summary.lines[0].seen}).done == [bo]
