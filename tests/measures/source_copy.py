"""A copy of the source that a test may change, and the site that the first release stored."""

import shutil
import subprocess
import sys
import tarfile

from tests.processes import PATIENCE_SECONDS, ROOT, environment


def copy_of_the_source(folder):
    for package in ("cies_app", "grading"):
        shutil.copytree(ROOT / package, folder / package)
    shutil.copy(ROOT / "manage.py", folder)
    return folder


def released_site(shared, folder):
    with tarfile.open(shared / "released/stored.tar.gz") as archive:
        archive.extractall(folder, (m for m in archive if m.name.startswith("site")), filter="data")
    return folder / "site"


def python_in(source, *arguments, **variables):
    """What it prints."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=source,
        env=environment(PYTHONPATH=source, **variables),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
