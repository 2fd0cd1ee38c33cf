import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import Postgres


@pytest.mark.cluster
def test_a_change_misses_nothing_that_is_under_way_and_never_deadlocks():
    options = [
        "-q",
        "--no-migrations",
        "--ds=tests.cies_app.services.administration.postgres_settings",
    ]
    with Postgres() as server:
        run = subprocess.run(
            [sys.executable, "-m", "pytest", *options, Path(__file__).with_name("races.py")],
            env=os.environ | {"TEST_POSTGRES_PORT": str(server.port)},
            capture_output=True,
            text=True,
        )
    assert "5 passed" in run.stdout, run.stdout + run.stderr
    assert run.returncode == 0
