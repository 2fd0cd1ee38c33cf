"""Each page and endpoint with 100 synthetic submissions and with 10,000, timed in turn.

python -m benchmarks.pages
"""

import os
import sqlite3
import time
from pathlib import Path
from statistics import median
from typing import Any

import django

FEW, MANY, PAIRS = 100, 10_000, 9
TARGET = 1.5


def main() -> None:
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
    large = Path(connection.settings_dict["NAME"])
    small = large.with_name("small.sqlite3")
    connection.connection.backup(sqlite3.connect(small))
    crowd(school, MANY - FEW)

    def timed(client: Any, address: str, database: Path) -> float:
        connection.close()
        connection.settings_dict["NAME"] = database
        client.get(address).getvalue()
        start = time.process_time()
        client.get(address).getvalue()
        return time.process_time() - start

    rows = []
    for role, client in clients.items():
        for name, _, address in school.addresses():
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
