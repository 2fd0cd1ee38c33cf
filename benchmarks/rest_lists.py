"""CPU time and queries of REST's lists with 10,000 synthetic submissions, against 100.

python -m benchmarks.rest_lists [--data DIR]
"""

import argparse
import os
from math import ceil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.large_class import QUEUE_QUERIES, SIZES, prepare, use_database, visit

ROUNDS = 15
OF_A_COURSE = (
    *("assignments", "students", "people", "markers", "accommodations"),
    *("course_appeals", "course_overview"),
)


def lists_in(folder: Path, size: int) -> tuple[Client, dict[str, str]]:
    from django.contrib.auth import get_user_model

    from cies_app.models import Assignment, Submission
    from cies_app.models.tokens import Token
    from cies_app.services.queue import PAGE_SIZE
    from cies_app.services.tokens import make_token

    prepare(folder, size)
    Token.objects.all().delete()
    token = make_token(get_user_model().objects.get(username="teacher0"), "Benchmark", 1)
    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
    assignment = Assignment.objects.get()
    queue = reverse("cies:api_queue", args=[assignment.pk])
    lists = {f"queue{query}": queue + query for query in QUEUE_QUERIES if "page" not in query}
    last = ceil(client.get(queue).json()["count"] / PAGE_SIZE)
    lists |= {"queue, last page": f"{queue}?page={last}", "courses": reverse("cies:api_courses")}
    for row, names in (
        (assignment.course, OF_A_COURSE),
        (assignment, ("missing", "extensions", "overview")),
        (Submission.objects.earliest("handed_in_at"), ("history", "attempts", "comments")),
    ):
        lists |= {name: reverse(f"cies:api_{name}", args=[row.pk]) for name in names}
    return client, lists


def compare(folder: Path) -> None:
    sites = {size: lists_in(folder, size) for size in SIZES}

    def cost(size: int, name: str) -> float:
        use_database(folder / f"{size}.sqlite3")
        return visit(sites[size][0], sites[size][1][name])

    def queries(size: int, name: str) -> int:
        cost(size, name)
        with CaptureQueriesContext(connection) as made:
            sites[size][0].get(sites[size][1][name])
        return len(made)

    print(f"{'list':26}{'queries':>10}{'ms':>14}{'ratio':>7}")
    for name in sites[SIZES[0]][1]:
        counts = "".join(f"{queries(size, name):5}" for size in SIZES)
        rounds = [[cost(size, name) for size in SIZES] for _ in range(ROUNDS)]
        small, large = (median(seconds) * 1000 for seconds in zip(*rounds, strict=True))
        print(f"{name:26}{counts}{small:7.1f}{large:7.1f}{large / small:7.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="keep the databases here for the next run")
    with TemporaryDirectory() as scratch:
        folder = parser.parse_args().data or Path(scratch)
        folder.mkdir(exist_ok=True)
        os.environ.pop("CIES_DATABASE_URL", None)
        os.environ.update(
            CIES_DATA=str(folder), DJANGO_SETTINGS_MODULE="cies_app.standalone.settings"
        )
        django.setup()
        compare(folder)


if __name__ == "__main__":
    main()
