"""`scripts/setup` on a project of one dependency, an empty package named torch."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.platforms.torch_index import torch_index
from tests.processes import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="Linux only")]

PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "scripts"
version = "1"
dependencies = ["torch>=2"]
optional-dependencies = { oral = ["torchaudio"] }
"""


def write_torch_wheels(folder, version):
    folder.mkdir(exist_ok=True)
    for name in ("torch", "torchaudio"):
        with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            about = f"{name}-{version}.dist-info"
            wheel.writestr(
                f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
            )
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{about}/RECORD", "")
    return folder


@pytest.fixture(scope="module")
def default_index(tmp_path_factory):
    folder = write_torch_wheels(tmp_path_factory.mktemp("wheels"), "2.1")
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder]
    subprocess.run([*download, "uv", "hatchling", "editables"], check=True)
    return folder


@pytest.mark.parametrize(
    ("gpu", "within_reach", "build"),
    [(False, True, "2.0+cpu"), (False, False, "2.1"), (True, True, "2.1")],
)
def test_the_cpu_build_is_taken_without_a_gpu_where_it_can_be_had(
    default_index, tmp_path, gpu, within_reach, build
):
    checkout, programs = tmp_path / "a checkout", tmp_path / "bin"
    shutil.copytree(ROOT / "scripts", checkout / "scripts")
    (checkout / "pyproject.toml").write_text(PROJECT)
    programs.mkdir()
    for name in ("bash", "dirname"):
        (programs / name).symlink_to(shutil.which(name))
    if gpu:
        (programs / "nvidia-smi").touch(0o700)
    cpu_builds = write_torch_wheels(tmp_path / "cpu", "2.0+cpu") if within_reach else None

    with torch_index(cpu_builds, tmp_path / "authority.pem") as variables:
        variables |= {"PATH": programs, "PYTHON": sys.executable, "HOME": tmp_path}
        variables |= {"PIP_CONFIG_FILE": os.devnull, "PIP_FIND_LINKS": default_index}
        variables |= {"PIP_NO_INDEX": "1", "UV_HTTP_RETRIES": "0"}
        command = [checkout / "scripts/setup", "oral"]
        first, second = (subprocess.run(command, env=variables, capture_output=True) for _ in "12")

    assert (first.returncode, first.stdout, len(first.stderr.splitlines())) == (0, b"", 1)
    assert (second.returncode, second.stderr) == (0, b"")
    assert {path.stem for path in checkout.glob(".venv/lib/*/site-packages/torch*")} == {
        f"torch-{build}",
        f"torchaudio-{build}",
    }
