import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import Postgres


@pytest.mark.cluster
def test_a_form_sent_twice_is_carried_out_once_on_postgresql():
    options = [
        "--no-migrations",
        "--ds=tests.cies_app.services.administration.postgres_settings",
        "-m=not browser",
    ]
    tests = Path(__file__).with_name("test_forms_sent_twice.py")
    with Postgres() as server:
        run = subprocess.run(
            [sys.executable, "-m", "pytest", *options, tests],
            env=os.environ | {"TEST_POSTGRES_PORT": str(server.port)},
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout + run.stderr
