"""Each page and endpoint with 100 synthetic submissions and with 10,000, timed in turn.

python -m benchmarks.pages [PART_OF_A_NAME ...]
"""

import argparse
import os
import sqlite3
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import django

FEW, MANY, PAIRS = 100, 10_000, 9
TARGET = 1.5
QUEUE_QUERIES = (
    *("page=999", "state=assessed", "verdict=qualified", "marker=nobody", "late=1"),
    *("search=pupil", "search=wei", "sort=name", "sort=-doubt", "sort=marker"),
)


def vary(school: Any) -> None:
    """Makes a third of the crowd's hand-ins each of these, so that a filter fills its page."""
    from cies_app.models import Submission
    from cies_app.services.queue_entries.attempt_rules import refreshed_once

    kinds: list[dict[str, Any]] = [
        {"handed_in_at": school.assignment.due_at + timedelta(hours=1)},
        {"look_closely": True, "doubt": 0.8},
        {"marker": school.teacher},
        {"verdict": "qualified"},
    ]
    crowded = Submission.objects.exclude(student=school.student).order_by("student")
    keys, chance = list(crowded.values_list("pk", flat=True)), Random(0)
    with refreshed_once():
        for kind in kinds:
            crowded.filter(pk__in=chance.sample(keys, len(keys) // 3)).update(**kind)


def give_points(school: Any) -> None:
    """Gives the crowd the findings of a few talks, of which the one with a passage is the last."""
    from cies_app.models import PointFinding, Submission
    from tests.cies_app.points.talks import talk
    from tests.cies_app.whole_site.school import enrolled

    crowded = Submission.objects.filter(student__username__startswith="crowd", point_findings=None)
    keys = list(crowded.values_list("pk", flat=True))
    for status, share in (("missing", keys[:-10]), ("contradicted", keys[-10:])):
        student = enrolled(school.course, f"{status}{len(keys)}")
        model = talk(school.assignment, student, "covered", status, status)
        Submission.objects.filter(pk__in=share).update(assessment=model.assessment)
        for row in PointFinding.objects.filter(submission=model).values():
            PointFinding.objects.bulk_create(
                PointFinding(**row | {"id": None, "submission_id": key}) for key in share
            )


def addresses_of(school: Any, role: str) -> Iterator[tuple[str, str]]:
    for name, _, address in school.addresses():
        yield name, address
        if role == "teacher" and name in ("cies:assignment", "cies:api_queue"):
            yield from ((f"{name}?{query}", f"{address}?{query}") for query in QUEUE_QUERIES)
        if name == "cies:overview":
            yield f"{name}?assignment", f"{address}?assignment={school.assignment.pk}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="time only the URLs with one of these in the name")
    wanted = parser.parse_args().names or [""]
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection

    from tests.cies_app.classroom import signed_in
    from tests.cies_app.whole_site.school import crowd, furnish

    settings.ALLOWED_HOSTS.append("testserver")
    settings.CIES["RATE_LIMITS"] = {"api": None}
    call_command("migrate", verbosity=0)
    school = furnish()
    clients = {role: signed_in(user) for role, user in school.insiders.items()}
    crowd(school, FEW)
    vary(school)
    give_points(school)
    large = Path(connection.settings_dict["NAME"])
    small = large.with_name("small.sqlite3")
    connection.connection.backup(sqlite3.connect(small))
    crowd(school, MANY - FEW)
    vary(school)
    give_points(school)

    def timed(client: Any, address: str, database: Path) -> float:
        connection.close()
        connection.settings_dict["NAME"] = database
        client.get(address).getvalue()
        start = time.process_time()
        client.get(address).getvalue()
        return time.process_time() - start

    rows = []
    for role, client in clients.items():
        for name, address in addresses_of(school, role):
            if not any(part in name for part in wanted):
                continue
            response = client.get(address)
            # A whole gradebook is as long as the class.
            if response.status_code == 200 and "Content-Disposition" not in response:
                pairs = [
                    [timed(client, address, each) for each in (small, large)] for _ in range(PAIRS)
                ]
                ratio = median(many / few for few, many in pairs)
                rows.append((ratio, median(many for _, many in pairs), role, name))
    for ratio, seconds, role, name in sorted(rows):
        print(f"{ratio:6.2f} {seconds * 1000:7.1f} ms  {role:8} {name}")
    print(f"{sum(row[0] <= TARGET for row in rows)} of {len(rows)} are within {TARGET} times.")


if __name__ == "__main__":
    main()
