"""Makes .venv and installs CIES into it, with the extras named: install.py [EXTRA,...]

It does nothing when pyproject.toml is as it was last time. It needs the standard library alone.
"""

import shutil
import subprocess
import sys
import tomllib
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = PROGRAMS / "python"


def install(extras: str = "") -> None:
    project = (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed-{extras or 'base'}.toml"
    if stamp.exists() and stamp.read_bytes() == project:
        return
    if not shutil.which("pip", path=PROGRAMS):
        _run(sys.executable, "-m", "venv", VENV)
    print("Installing into .venv. The first time takes a few minutes.", file=sys.stderr)
    _pip_install("--upgrade", "pip")
    # Only on Linux does PyTorch's default build bring CUDA's libraries.
    if sys.platform == "linux" and not shutil.which("nvidia-smi"):
        _try_cpu_build(_torch_requirements(project))
    _pip_install("--editable", f".[{extras}]" if extras else ".")
    stamp.write_bytes(project)


def _torch_requirements(project: bytes) -> list[str]:
    """Those of the extras too, since PyTorch's packages work only beside others of their build."""
    table = tomllib.loads(project.decode())["project"]
    listed = chain(table["dependencies"], *table["optional-dependencies"].values())
    return sorted({each for each in listed if each.startswith("torch")})


def _try_cpu_build(requirements: list[str]) -> None:
    """uv knows where it is published. If it is out of reach, pip takes the default afterwards."""
    _pip_install("uv")
    options = ["--python", str(PYTHON), "--torch-backend", "cpu", "--compile-bytecode"]
    command = [str(PROGRAMS / "uv"), "pip", "install", *options, *requirements]
    subprocess.run(command, capture_output=True, check=False)


def _pip_install(*arguments: str) -> None:
    _run(PYTHON, "-m", "pip", "install", "--quiet", *arguments)


def _run(*command: str | Path) -> None:
    if status := subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(status)


if __name__ == "__main__":
    install(*sys.argv[1:])
