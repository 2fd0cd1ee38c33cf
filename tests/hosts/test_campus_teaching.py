import sys

from tests.processes import run

STEPS = """
from django.core.management import call_command
call_command("migrate")
from tests.hosts.campus.evaluate import run_a_round
run_a_round()
"""


def test_a_round_runs_on_the_hosts_people_and_courses(tmp_path):
    own = {"DJANGO_SETTINGS_MODULE": "tests.hosts.campus.settings", "CAMPUS_DATA": tmp_path}
    done = run(sys.executable, "-m", "django", "shell", "-c", STEPS, **own)
    assert done.returncode == 0, done.stderr
