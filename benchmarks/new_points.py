"""How long a class waits for new points, and for a tick to reach it. The talks are synthetic.

    python -m benchmarks.new_points [--students 200] [--points 8]

Each student has a different transcript of five minutes, with its sentence embeddings stored as
after an analysis. The real workers' code scores them, on SQLite. No video exists.
"""

import argparse
import os
import time
from dataclasses import replace
from random import Random
from typing import Any

import django
import psutil

SECONDS = 300
WORDS_PER_MINUTE = 130
CLASS_SIZE = 200
PARTS = ("the wing", "an axle", "a steel bolt", "the welded joint", "a spring", "an old bridge")
EVENTS = (
    "gets a small crack at a sharp corner",
    "breaks well below its yield strength",
    "is bent back and forth a million times",
    "lasts much longer if its surface is polished",
    "shows beach marks where the crack has grown",
    "has no safe load if it is made of aluminium",
)
OPENINGS = ("In our test", "As you can see here", "After some years", "We were surprised that")


def sentence(random: Random) -> str:
    return f"{random.choice(OPENINGS)} {random.choice(PARTS)} {random.choice(EVENTS)}."


def cpu_seconds() -> float:
    """Of this process and of the engine's."""
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(each.cpu_times()[:2]) for each in processes)


def work_off(queue: str) -> tuple[float, float]:
    from cies_app.workers.job_runner import attempt_next
    from cies_app.workers.runtime.next_job import next_job

    wall, cpu = time.perf_counter(), cpu_seconds()
    while next_job(queue):
        attempt_next(queue, "benchmark")
    return time.perf_counter() - wall, cpu_seconds() - cpu


def class_of(students: int) -> tuple[Any, Any, list[Any]]:
    from django.core.files.base import ContentFile

    from cies_app.models import TeachingUnit
    from cies_app.services.assignments.assignments import set_assignment
    from cies_app.services.enrolment.courses import create_course
    from grading.content.embeddings import with_sentences
    from tests.cies_app import classroom
    from tests.cies_app.whole_site.school import enrolled, member
    from tests.synthetic_features import features

    teacher = member(unit := TeachingUnit.with_slug(), "teacher")
    assignment = set_assignment(teacher, create_course(teacher, unit, "Metals"), "Fatigue")
    work = []
    for number in range(students):
        random = Random(number)
        text = " ".join(sentence(random) for _ in range(SECONDS // 5))
        talk = with_sentences(features(SECONDS, words_per_minute=WORDS_PER_MINUTE, text=text))
        submission = classroom.waiting(assignment, enrolled(assignment.course, f"pupil{number}"))
        submission.features.save("features", ContentFile(talk.to_bytes()))
        work.append(classroom.assess(submission))
    return teacher, assignment, work


def measure(students: int, count: int) -> None:
    from cies_app.models import Job, PointFinding
    from cies_app.services.assignments.assignments import amend
    from cies_app.services.ticking.ticks import tick
    from cies_app.workers.runtime.engine import engine_of

    teacher, assignment, work = class_of(students)
    # A running worker has its models loaded.
    loading = "grading.content.loading:load_content_models"
    engine_of(Job.Queue.GRADING.value).call(loading, patience_seconds=600)

    def report(what: str, queue: str) -> None:
        wall, cpu = work_off(queue)
        scaled = f"{wall * CLASS_SIZE / students:.0f} s, {cpu * CLASS_SIZE / students:.0f} CPU s"
        print(f"{what}: {wall:.1f} s, {cpu:.1f} CPU s; scaled to {CLASS_SIZE} students {scaled}")

    def set_points(*points: Any) -> None:
        amend(
            teacher, assignment, lambda d: replace(d, criteria=replace(d.criteria, points=points))
        )

    claims = [f"{part.capitalize()} {event}." for part in PARTS for event in EVENTS]
    first, *others = Random(0).sample(claims, count + 1)
    set_points(*others)
    report(f"{count} new points", Job.Queue.GRADING)
    assert PointFinding.objects.count() == students * count
    set_points(first, *others[1:])
    report("one of them replaced", Job.Queue.GRADING)
    key, began = assignment.current_criteria().criteria.points[0].key, time.process_time()
    tick(teacher, work[0], key, "contradicted")
    print(f"a tick: {1000 * (time.process_time() - began):.0f} CPU ms")
    report("the class learns from it", Job.Queue.PREVIEW)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=CLASS_SIZE)
    parser.add_argument("--points", type=int, default=8)
    arguments = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from cies_app.standalone import start_up

    start_up.migrate()
    measure(arguments.students, arguments.points)


if __name__ == "__main__":
    main()
