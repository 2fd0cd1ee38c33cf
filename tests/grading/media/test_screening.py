import pytest

from grading.errors import RefusedRecording
from grading.media.probe import probe
from grading.media.screening import Limits, screen


def test_screening_finds_what_the_probe_finds(make, monkeypatch):
    path = make("clip.mp4")
    monkeypatch.chdir(path.parent)
    assert screen(path.name, Limits()) == probe(path)


def test_4k_fits_in_the_memory_limit(real):
    assert screen(real / "samsung_4k60_portrait.mp4").height == 3840


def test_a_refusal_reaches_the_caller(make):
    path = make("clip.mp4")
    with pytest.raises(RefusedRecording, match="longer than") as raised:
        screen(path, Limits(seconds=1))
    assert raised.value.file == str(path)


def test_a_child_out_of_time_gives_no_answer(make):
    assert screen(make("clip.mp4"), patience_seconds=0) is None


@pytest.mark.parametrize("megabytes", [1, 150, 200, 250, 300])
def test_a_child_out_of_memory_never_blames_the_file(real, megabytes):
    path = real / "samsung_4k60_portrait.mp4"
    found = screen(path, memory_bytes=megabytes * 1024**2)
    assert found is None or (megabytes > 1 and found == probe(path))
