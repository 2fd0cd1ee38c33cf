import sys

from tests.processes import run

SIGN_IN_PAGE = """
from django.core.management import call_command
from django.test import Client
call_command("migrate", verbosity=0)
print(Client().get("/accounts/sign-in/", HTTP_HOST="localhost").text)
"""


def test_manage_py_lays_the_example_schools_shell_over_the_apps(tmp_path):
    done = run(sys.executable, "manage.py", "shell", "-c", SIGN_IN_PAGE, CIES_DATA=tmp_path)

    assert "<title>Sign in · Example School</title>" in done.stdout, done.stderr
    assert done.stdout.index("cies/cies.css") < done.stdout.index("school/theme.css")
