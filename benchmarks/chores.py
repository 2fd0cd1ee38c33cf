"""CPU seconds of imports, exports and backups on a synthetic site, and on one ten times its size.

python -m benchmarks.chores
"""

import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import django

# At the usual size.
SIZES = {"students": 100, "accounts": 1000, "own hand-ins": 10, "evaluated courses": 10}
RATINGS_OF_A_COURSE = 20
FACTOR = 10


def chores_of(folder: Path, scale: int) -> dict[str, Callable[[], Any]]:
    from django.contrib.auth.models import User
    from django.core.files.base import ContentFile
    from django.db import transaction

    from cies_app.services.administration import student_export
    from cies_app.services.people import account_requests, people
    from cies_app.services.people.roster_preview import preview_roster
    from cies_app.services.results import gradebook
    from cies_app.standalone.backup.writing import back_up
    from cies_app.views.units.student_archive import archive_of
    from tests.cies_app import classroom
    from tests.cies_app.services.teaching_evaluation import rounds
    from tests.cies_app.whole_site.school import crowd, furnish

    students, accounts, own, courses = (size * scale for size in SIZES.values())
    crowd(school := furnish(), students)
    assignment, teacher, student = school.assignment, school.teacher, school.student
    with transaction.atomic():
        User.objects.bulk_create(User(username=f"other{n}") for n in range(accounts))
        for _ in range(own):
            classroom.assess(classroom.waiting(assignment, student))
    course, chance = assignment.course, Random(0)
    lines = (f"Pupil {n},pupil{n}@school.example" for n in range(students))
    roster = "\n".join(["Name,Email", *lines]).encode()
    ratings = [
        rounds.row(course=f"Course {n}", teacher="teacher", role="student", **drawn)
        for n in range(courses)
        for _ in range(RATINGS_OF_A_COURSE)
        for drawn in [{code: chance.choice((0.5, 0.7, 1.0)) for code in rounds.levels()}]
    ]

    def import_roster() -> None:
        dean, unit = school.dean, school.unit
        preview = preview_roster(teacher, course, ContentFile(roster))
        people.enrol_people(teacher, course, [line.person for line in preview.lines])
        while waiting := account_requests.of_unit(dean, unit)[: account_requests.MAX_AT_ONCE]:
            account_requests.approve(dean, unit, [each.pk for each in waiting])

    def restore() -> None:
        command = [sys.executable, "-m", "cies_app.standalone", "restore", str(folder / "backup")]
        own = {name: os.environ[name] for name in os.environ if not name.startswith("CIES_")}
        del own["DJANGO_SETTINGS_MODULE"]
        subprocess.run([*command, "--data", folder / "new"], env=own, check=True, stdout=sys.stderr)

    return {
        "course gradebook": lambda: gradebook.course_sheet(teacher, course, "xlsx"),
        "assignment gradebook": lambda: gradebook.assignment_sheet(teacher, assignment, "xlsx"),
        "student's archive": lambda: archive_of(student_export.own_data(student)).getvalue(),
        "backup": lambda: back_up(folder / "backup"),
        "restore, as a command": restore,
        "roster import": import_roster,
        "import and close a round": lambda: rounds.bring_in(school.dean, school.unit, ratings),
    }


def cpu_seconds() -> float:
    """With those of the children that have ended."""
    return sum(os.times()[:4])


def measure(scale: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
        django.setup()
        from django.conf import settings

        from cies_app.standalone import start_up

        settings.ALLOWED_HOSTS.append("testserver")
        start_up.migrate()
        # Loaded first, since a fixed cost would flatter the ratios.
        for module in ("openpyxl", "sklearn.ensemble"):
            import_module(module)
        seconds = {}
        for name, chore in chores_of(Path(folder), scale).items():
            began = cpu_seconds()
            chore()
            seconds[name] = cpu_seconds() - began
    return seconds


def main() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        usual, large = fresh.map(measure, (1, FACTOR))
    print("usual:", ", ".join(f"{size} {name}" for name, size in SIZES.items()))
    print(f"{'':26}{'usual':>8}{'ten times':>11}{'ratio':>7}")
    for name in usual:
        print(f"{name:26}{usual[name]:8.2f}{large[name]:11.2f}{large[name] / usual[name]:7.1f}")


if __name__ == "__main__":
    main()
