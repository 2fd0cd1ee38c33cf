"""The choice of device. Where there is no GPU, claiming one gives a GPU that is really unusable."""

from types import SimpleNamespace

import numpy as np
import pytest
from faster_whisper import decode_audio

import grading
from grading.network.embedding.backbone import load_backbone
from grading.runtime import device
from grading.speech.transcription.transcript import transcribe


@pytest.fixture(autouse=True)
def claimed_gpu(monkeypatch):
    monkeypatch.setattr(device, "has_gpu", lambda: True)
    monkeypatch.setattr(device, "_failed_on_cuda", set())
    monkeypatch.delenv("CIES_DEVICE", raising=False)


def test_the_setting_forces_the_processor_and_refuses_other_values(monkeypatch):
    assert device.device_of("backbone") == "cuda"
    monkeypatch.setenv("CIES_DEVICE", "cpu")
    assert device.device_of("backbone") == "cpu"
    monkeypatch.setenv("CIES_DEVICE", "gpu")
    with pytest.raises(grading.ModelsUnavailable, match='"auto" or "cpu"'):
        device.device_of("backbone")


@pytest.mark.parametrize(
    ("limit", "at_once"), [(None, 3), ("max", 3), (2**63 - 4096, 3), (13 * 2**30, 2), (2**30, 1)]
)
def test_a_containers_memory_limit_bounds_the_analyses(limit, at_once, monkeypatch, tmp_path):
    if limit:
        (tmp_path / "memory.max").write_text(f"{limit}\n")
    monkeypatch.setattr(device, "MEMORY_LIMITS", [tmp_path / "memory.max"])
    monkeypatch.setattr("joblib.cpu_count", lambda: 16)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=20 * 2**30))
    assert device._room_for_analyses.__wrapped__() == at_once


def test_a_failure_moves_only_that_model_and_is_told_once(caplog):
    @device.falls_back("model")
    def run():
        if device.device_of("model") == "cuda":
            raise RuntimeError("out of memory")
        return "done"

    assert [run(), run()] == ["done", "done"]
    assert ["out of memory" in message for message in caplog.messages] == [True]
    assert device.device_of("another") == "cuda"


def test_the_models_work_whether_or_not_the_gpu_does(shared, monkeypatch):
    sound = decode_audio(str(shared / "data/lecture/physics.webm"))[: 6 * 16_000]
    image = np.linspace(0, 1, 3 * 96 * 96).reshape(1, 3, 96, 96)
    words = transcribe(sound, np.array([[0.0, 6.0]])).words
    embedding = load_backbone(int8=True)(image)
    assert "energy" in " ".join(word.word for word in words)
    monkeypatch.setenv("CIES_DEVICE", "cpu")
    assert np.corrcoef(embedding, load_backbone(int8=True)(image))[0, 1] > 0.8
