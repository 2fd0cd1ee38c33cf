"""No supported system needs a compiler. Only the packages' metadata is fetched."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from uv import find_uv_bin

from tests.processes import run

pytestmark = pytest.mark.slow

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SYSTEMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
)
OLDEST_MACOS = "14.0"


def resolve(python, system):
    return run(
        *(find_uv_bin(), "pip", "compile", "pyproject.toml", "--only-binary", ":all:"),
        *("--python-version", python, "--python-platform", system),
        MACOSX_DEPLOYMENT_TARGET=OLDEST_MACOS,
    )


def test_every_required_package_has_a_wheel_for_each_python_and_system(subtests):
    with ThreadPoolExecutor(len(SYSTEMS)) as pool:
        asked = {each: pool.submit(resolve, *each) for each in product(PYTHONS, SYSTEMS)}

    for (python, system), answer in asked.items():
        with subtests.test(python=python, system=system):
            assert "\ntorch==" in answer.result().stdout, answer.result().stderr
