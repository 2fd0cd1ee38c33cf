import os
import zipfile

import pytest

from grading.errors import ModelsUnavailable
from grading.runtime.pretrained import MEDIAPIPE_VERSION
from grading.vision.detection.models import NETWORKS, fetch_models


def test_the_networks_come_with_their_licence():
    names = {file.name for file in fetch_models().iterdir()}
    assert names >= {"LICENSE", *(f"{name}.tflite" for name in NETWORKS)}


def test_a_wheel_with_another_hash_is_refused_and_leaves_no_model(tmp_path, monkeypatch):
    with zipfile.ZipFile(
        tmp_path / f"mediapipe-{MEDIAPIPE_VERSION}-py3-none-any.whl", "w"
    ) as wheel:
        info = f"mediapipe-{MEDIAPIPE_VERSION}.dist-info"
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\n")
        wheel.writestr(f"{info}/METADATA", f"Name: mediapipe\nVersion: {MEDIAPIPE_VERSION}\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("CIES_MODELS", str(tmp_path / "models"))
    # A teacher's first run may be in a folder of students' files.
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pip.py").write_text("raise SystemExit('A file of the working folder has run.')")
    with pytest.raises(ModelsUnavailable, match="HASHES"):
        fetch_models()
    assert not (tmp_path / "models" / f"mediapipe-{MEDIAPIPE_VERSION}").exists()
