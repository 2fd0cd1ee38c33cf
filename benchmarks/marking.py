"""CPU seconds of marking a class and of the jobs around it, for 20 and for 200 students.

The class is synthetic, and its features are those of 16-second talks.

python -m benchmarks.marking
"""

import os
import time
from collections.abc import Callable
from typing import Any

import django

USUAL = 20
ONE_WRONG_IN = 7


def steps_of(students: int) -> dict[str, Callable[[], Any]]:
    from cies_app.models import Job, ModelReport, Submission, TeachingUnit, UnitMember
    from cies_app.services import scoring
    from cies_app.services.course_model import reports
    from cies_app.services.course_model.auto_training import mark_stale
    from cies_app.services.enrolment.courses import create_course
    from cies_app.services.queues import batches
    from cies_app.services.queues.selection import Selection
    from cies_app.workers.job_runner import attempt_next
    from cies_app.workers.runtime.next_job import next_job
    from tests.cies_app import classroom
    from tests.cies_app.services.course_model import term
    from tests.synthetic_features import graded_class

    unit, teacher = TeachingUnit.with_slug(), classroom.person(f"teacher{students}")
    UnitMember.objects.create(unit=unit, user=teacher)
    course = create_course(teacher, unit, f"Class of {students}")
    in_bulk, by_hand = (term.assignment_in(teacher, course) for _ in range(2))
    examples = graded_class(students, seed=0)
    for each in examples:
        classroom.assess(term.analysed(in_bulk, each.features))

    def score_again() -> None:
        scoring.rescore_unreleased(Submission.objects.filter(assignment=in_bulk))
        while next_job(Job.Queue.GRADING):
            attempt_next(Job.Queue.GRADING, "benchmark")

    def confirm() -> None:
        lines = batches.to_confirm(teacher, in_bulk, Selection()).lines
        seen = {line.submission.pk: line.seen for line in lines}
        assert len(batches.confirm(teacher, in_bulk, seen, and_release=True).done) == students

    def mark() -> None:
        for number, each in enumerate(examples):
            verdict = each.qualified != (number % ONE_WRONG_IN == 0)
            term.graded(teacher, by_hand, each.qualified, verdict, each.features)

    def renew() -> None:
        mark_stale([course])
        reports.renew(course)
        figures = ModelReport.objects.get(course=course).figures
        assert figures["criteria"]["grade"]["all"]["pairs"] == students

    return {
        "score all again": score_again,
        "confirm and release in bulk": confirm,
        "assess and release one by one": mark,
        "the model's figures": renew,
    }


def measure(students: int) -> dict[str, float]:
    seconds = {}
    for name, step in steps_of(students).items():
        began = time.process_time()
        step()
        seconds[name] = time.process_time() - began
    return seconds


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from cies_app.standalone import start_up

    start_up.migrate()
    # The first only warms up, since a fixed cost would flatter the ratios.
    _, usual, large = map(measure, (3, USUAL, 10 * USUAL))
    print(f"{'':30}{'usual':>8}{'ten times':>11}{'ratio':>7}")
    for name in usual:
        print(f"{name:30}{usual[name]:8.2f}{large[name]:11.2f}{large[name] / usual[name]:7.1f}")


if __name__ == "__main__":
    main()
