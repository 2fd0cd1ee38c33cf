import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

import grading
from tests import processes
from tests.journeys.school import School
from tests.processes import ROOT
from tests.servers import program

OTHER_PYTHON = Path("~/.cache/cies/python3.12/bin").expanduser()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def installed(wheel, tmp_path):
    """Without PyTorch's gigabytes: with the models converted, only training needs them."""
    python, venv = program("python3.12", OTHER_PYTHON), tmp_path / "venv"
    (left_out := tmp_path / "left-out.txt").write_text("torch\ntorchvision\n")
    options = ["--python", venv, "--only-binary", ":all:", "--excludes", left_out]
    subprocess.run([find_uv_bin(), "venv", "--python", python, venv], check=True)
    subprocess.run([find_uv_bin(), "pip", "install", *options, wheel], check=True)
    grading.prepare()
    return venv / "bin/cies"


def test_on_python_3_12_the_wheel_takes_a_hand_in_to_its_verdict(
    installed, talk, tmp_path, monkeypatch
):
    monkeypatch.setattr(processes, "CIES", [installed])
    with School(tmp_path / "data", PYTHONPATH="") as school:
        physics = school.new_class()
        receipt = physics.new_student().hand_in(physics.assignment, talk).url
        school.wait_until_idle()

        assert [verdict for verdict, _ in school.assessments(receipt)] == ["qualified"]
        assert school.job(receipt, "playback")["state"] == "done"


def test_the_wheel_holds_each_file_of_both_packages(wheel):
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    written = {
        path.relative_to(ROOT).as_posix()
        for package in ("cies_app", "grading")
        for path in (ROOT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert shipped == written
