"""Recordings in the odd forms that students hand in, and what each should lead to."""

import csv
import os
import shutil
import subprocess

import pytest
from filelock import FileLock

from tests.recordings import require


def expectations(folder):
    """The rows of a folder's `expected.csv`, each with the `path` of its file."""
    with (folder / "expected.csv").open(encoding="utf-8", newline="") as table:
        return [{**row, "path": folder / row["file"]} for row in csv.DictReader(table)]


@pytest.fixture(scope="session")
def odd(shared, real_talk, tmp_path_factory):
    """A folder with the `real_talk` as `clean.mp4`, in each odd form, and an `expected.csv`."""
    require(shutil.which("ffmpeg"), "ffmpeg")
    # Made once for all of pytest's processes, whose own folders lie side by side.
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "odd"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            partial = tmp_path_factory.mktemp("partial")
            subprocess.run(["bash", shared / "media/make_odd.sh", real_talk, partial], check=True)
            partial.rename(folder)
    return folder


@pytest.fixture(scope="session")
def real(shared):
    """A folder of files as phones, browsers and editors wrote them, and an `expected.csv`."""
    return shared / "media/real"
