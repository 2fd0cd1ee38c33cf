import os
import subprocess

import pytest

from tests.processes import CIES, ROOT, environment, run


@pytest.mark.parametrize(
    ("command", "unbuffered"),
    [("--help", ""), ("assess missing.mp4 --json", ""), ("manage help", ""), ("manage help", "1")],
)
def test_a_command_ends_quietly_when_its_reader_has_gone(tmp_path, command, unbuffered):
    (tmp_path / "site.sqlite3").touch()
    reading, writing = os.pipe()
    os.close(reading)
    variables = environment(PYTHONUNBUFFERED=unbuffered, CIES_DATA=tmp_path)
    with os.fdopen(writing) as pipe:
        ended = subprocess.run(
            [*CIES, *command.split()], env=variables, cwd=ROOT, stdout=pipe, stderr=subprocess.PIPE
        )

    assert [line for line in ended.stderr.splitlines() if b"missing.mp4" not in line] == []
    assert ended.returncode == 141


def test_a_name_that_the_code_page_lacks_is_printed_as_escapes(tmp_path):
    (tmp_path / "site.sqlite3").touch()
    code = "print('张伟')"

    ended = run(
        *(*CIES, "manage", "--data", tmp_path, "shell", "--no-imports", "--command", code),
        PYTHONIOENCODING="cp1252",
    )

    assert (ended.returncode, ended.stdout) == (0, "\\u5f20\\u4f1f\n")
