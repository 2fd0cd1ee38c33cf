"""CPU time and queries of a teacher's pages with 10,000 synthetic submissions, against 100.

python -m benchmarks.large_class [--data DIR] [--rounds N]
"""

import argparse
import os
import shutil
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

SIZES = (100, 10_000)
QUEUE_QUERIES = (
    *("", "?page=999", "?state=assessed", "?verdict=qualified", "?marker=nobody", "?late=1"),
    *("?search=number", "?search=ada+00040", "?sort=name", "?sort=-doubt", "?sort=marker"),
)


def use_database(path: Path) -> None:
    connection.close()
    connection.settings_dict["NAME"] = path


def prepare(folder: Path, size: int) -> tuple[Client, dict[str, str]]:
    """Each size has a database of its own, so that a scan of any table shows."""
    from django.contrib.auth import get_user_model

    from benchmarks.synthetic_class import make_class
    from cies_app.models import Assignment

    if not (empty := folder / "empty.sqlite3").exists():
        use_database(empty)
        call_command("migrate", verbosity=0)
    use_database(path := folder / f"{size}.sqlite3")
    if not path.exists():
        shutil.copy(empty, path)
        with transaction.atomic():
            make_class(size)
    assignment, client = Assignment.objects.get(), Client(SERVER_NAME="localhost")
    client.force_login(get_user_model().objects.get(username="teacher0"))
    queue = reverse("cies:assignment", args=[assignment.pk])
    pages = {f"queue{query}": queue + query for query in QUEUE_QUERIES}
    for name in ("missing", "edit_assignment", "extensions"):
        pages[name] = reverse(f"cies:{name}", args=[assignment.pk])
    for name in ("course", "overview", "people", "accommodations"):
        pages[name] = reverse(f"cies:{name}", args=[assignment.course.pk])
    return client, pages


def visit(client: Client, address: str) -> float:
    """With a new connection, as the site makes one for each request."""
    connection.close()
    start = time.process_time()
    if client.get(address).status_code != 200:
        raise SystemExit(f"{address} failed")
    return time.process_time() - start


def compare(folder: Path, rounds: int) -> None:
    sites = {size: prepare(folder, size) for size in SIZES}
    print(f"{'page':26}{'queries':>10}{'ms':>14}{'ratio':>7}")
    for name in sites[SIZES[0]][1]:
        seconds, queries = defaultdict(list), {}
        for turn in range(rounds + 1):
            for size, (client, pages) in sites.items():
                use_database(folder / f"{size}.sqlite3")
                if turn:
                    seconds[size].append(visit(client, pages[name]))
                    continue
                with CaptureQueriesContext(connection) as made:
                    client.get(pages[name])
                queries[size] = len(made)
        small, large = (median(seconds[size]) * 1000 for size in SIZES)
        counts = "".join(f"{queries[size]:5}" for size in SIZES)
        print(f"{name:26}{counts}{small:7.1f}{large:7.1f}{large / small:7.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="keep the databases here for the next run")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = options.data or Path(scratch)
        folder.mkdir(exist_ok=True)
        os.environ.pop("CIES_DATABASE_URL", None)
        os.environ.update(
            CIES_DATA=str(folder), DJANGO_SETTINGS_MODULE="cies_app.standalone.settings"
        )
        django.setup()
        compare(folder, options.rounds)


if __name__ == "__main__":
    main()
