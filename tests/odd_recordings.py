"""Recordings in the odd forms that students hand in, and what each should lead to."""

import csv
import shutil
import subprocess

import pytest

from tests.recordings import require


def expectations(folder):
    """The rows of a folder's `expected.csv`, each with the `path` of its file."""
    with (folder / "expected.csv").open(encoding="utf-8", newline="") as table:
        return [{**row, "path": folder / row["file"]} for row in csv.DictReader(table)]


@pytest.fixture(scope="session")
def odd(shared, talk, tmp_path_factory):
    """A folder with the `talk` as `clean.mp4`, in each odd form, and an `expected.csv`."""
    require(shutil.which("ffmpeg"), "ffmpeg")
    folder = tmp_path_factory.mktemp("odd")
    subprocess.run(["bash", shared / "media/make_odd.sh", talk, folder], check=True)
    return folder


@pytest.fixture(scope="session")
def real(shared):
    """A folder of files as phones, browsers and editors wrote them, and an `expected.csv`."""
    return shared / "media/real"
