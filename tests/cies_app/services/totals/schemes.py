"""Assignments that are graded in points, and work that is handed in to them."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from cies_app.models import Submission
from cies_app.scheme import LatePenalty, RubricRow, Scheme
from cies_app.services.assignments.assignments import Schedule, amend, set_assignment
from tests.cies_app.classroom import decide
from tests.cies_app.views.desk.marking import fresh, handed_in

DUE = datetime(2025, 3, 3, 17, tzinfo=UTC)


def numbers(*given):
    return tuple(Decimal(str(each)) for each in given)


CONTENT = RubricRow("Content", ("Thin", "Sound", "Rich"), points=numbers(0, 7.5, 12))
DELIVERY = RubricRow("Delivery", ("Halting", "Clear", "Fluent"), points=numbers(2, 5, 8))
TYPED = Scheme(max_points=Decimal(20), late_penalty=LatePenalty(Decimal(10), Decimal(30)))
SUMMED = replace(TYPED, rubric=(CONTENT, DELIVERY))


def talk(teacher, course, scheme=SUMMED, **options):
    return set_assignment(teacher, course, "Talk", schedule=Schedule(DUE), scheme=scheme, **options)


def came(submission, hours_late):
    time = DUE + timedelta(hours=hours_late)
    Submission.objects.filter(pk=submission.pk).update(handed_in_at=time)
    return fresh(submission)


def work(assignment, login, hours_late=-1, verdict="qualified", **result):
    return came(handed_in(assignment, login, verdict=verdict, **result), hours_late)


def levels(content, delivery):
    return {CONTENT.key: content, DELIVERY.key: delivery}


def give(teacher, submission, points=None, **options):
    typed = None if points is None else Decimal(points)
    return decide(teacher, fresh(submission), "", typed_points=typed, reason="As seen.", **options)


def change_scheme(teacher, assignment, confirmed=(), **changes):
    def change(draft):
        return replace(draft, scheme=replace(draft.scheme, **changes))

    amend(teacher, assignment, change, confirmed)


def label(submission):
    return fresh(submission).decision.label
