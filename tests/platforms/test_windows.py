"""What can be shown of Windows without running it: its rules, applied on Linux."""

import ast
import stat
import subprocess
import sys

import pytest

from tests.processes import ROOT, run

PACKAGES = ("cies_app", "grading")
# Where the encoding stands, if it is given without its name.
ENCODING_AT = {"read_text": 0, "write_text": 1}
WAITING_CHILD = """
import subprocess, sys, threading
from cies_app.workers.runtime.parent_pipe import exit_with_parent
exit_with_parent()
subprocess.run([sys.executable, "-c", "import os; print(os.fstat(0).st_mode)"])
threading.Event().wait()
"""


def test_a_workers_children_do_not_inherit_the_pipe_that_it_waits_on():
    command = [sys.executable, "-c", WAITING_CHILD]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as worker:
        assert not stat.S_ISFIFO(int(worker.stdout.readline()))
        assert worker.poll() is None
    assert worker.returncode == 0


@pytest.mark.slow
def test_nothing_that_windows_lacks_is_used_there(tmp_path):
    """Such as `fcntl.flock`, `os.nice` or `signal.SIGKILL`: mypy knows each system's library."""
    options = ["--platform", "win32", "--no-site-packages", "--cache-dir", tmp_path]
    checked = run(sys.executable, "-m", "mypy", *options, *PACKAGES, "scripts/install.py")

    assert "source files" in checked.stdout
    assert [line for line in checked.stdout.splitlines() if "error: Module " in line] == []


def takes_the_systems_encoding(call):
    method = getattr(call.func, "attr", None)
    if any(keyword.arg == "encoding" for keyword in call.keywords):
        return False
    if method == "open":
        return bool(call.args) and getattr(call.args[0], "value", None) in ("r", "w", "a", "x")
    return method in ENCODING_AT and len(call.args) <= ENCODING_AT[method]


def test_every_text_file_is_opened_with_a_named_encoding():
    unnamed = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for package in PACKAGES
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and takes_the_systems_encoding(node)
    ]

    assert unnamed == []
