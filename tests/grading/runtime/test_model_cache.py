import ast
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from grading.errors import ModelsUnavailable
from grading.runtime.model_cache import cached_model
from grading.runtime.pretrained import MEDIAPIPE_VERSION
from grading.vision.detection.models import NETWORKS
from tests.processes import CIES, PATIENCE_SECONDS, ROOT, run


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CIES_MODELS", str(tmp_path))
    return tmp_path


def test_of_many_who_ask_at_once_one_prepares_and_all_get_the_whole(folder):
    prepared, together = [], Barrier(8, timeout=PATIENCE_SECONDS)

    def prepare(partial):
        prepared.append(partial)
        (partial / "weights").write_text("whole")

    def ask(_):
        together.wait()
        return (cached_model("net", prepare) / "weights").read_text()

    with ThreadPoolExecutor(together.parties) as pool:
        assert set(pool.map(ask, range(together.parties))) == {"whole"}
    assert len(prepared) == 1


def test_a_full_disk_is_named_and_nothing_of_that_try_is_used(folder):
    def fill(partial):
        (partial / "half").touch()
        raise OSError("No space left on device")

    with pytest.raises(ModelsUnavailable, match="No space left"):
        cached_model("net", fill)

    made = cached_model("net", lambda partial: (partial / "weights").touch())
    assert [file.name for file in made.iterdir()] == ["weights"]


def test_a_model_that_was_copied_in_part_is_named_in_one_line(folder):
    (copied := folder / f"mediapipe-{MEDIAPIPE_VERSION}").mkdir()
    for name in NETWORKS:
        (copied / f"{name}.tflite").touch()

    done = run(*CIES, "models", "fetch")

    [line] = done.stderr.splitlines()
    assert (done.returncode, str(folder) in line, "damaged" in line) == (1, True, True)


def test_no_child_process_imports_from_the_working_folder():
    commands = [
        (file.name, [ast.unparse(part) for part in node.elts])
        for package in ("grading", "cies_app")
        for file in (ROOT / package).rglob("*.py")
        if "sys.executable" in (source := file.read_text()) and "cwd=" not in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.List) and "sys.executable" in map(ast.unparse, node.elts)
    ]

    assert commands
    assert [name for name, parts in commands if "'-P'" not in parts] == []
