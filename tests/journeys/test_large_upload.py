import json
import sys
from pathlib import Path

import pytest

from tests.processes import run
from tests.recordings import require


def test_an_upload_outlasts_three_cuts_and_a_killed_server_in_flat_memory():
    require(Path("/proc/self/status").exists(), "/proc")
    ran = run(sys.executable, "benchmarks/large_upload.py", "--mib", 200)
    assert ran.returncode == 0, ran.stderr
    found = json.loads(ran.stdout)

    first, second, after_the_kill, third = (at / found["bytes"] for at in found["resumed_at"])
    assert (first, second, third) == pytest.approx((0.2, 0.4, 0.8))
    assert 0.4 <= after_the_kill <= 0.6
    assert found["right_hash"]
    assert found["web_process_growth_mb"] < 100
