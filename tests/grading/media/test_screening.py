import psutil
import pytest

from grading.errors import RefusedRecording
from grading.media.probe import probe
from grading.media.screening import Limits, screen
from tests.processes import wait_for

CHILD = "grading.media.screening_child"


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


def is_screening(process):
    """Not a zombie, of which earlier tests may have left several."""
    try:
        return CHILD in process.cmdline()
    except psutil.NoSuchProcess:
        return False


def children():
    return list(filter(is_screening, psutil.Process().children()))


def kill_children():
    for child in children():
        child.kill()
        wait_for(lambda child=child: child.status() == psutil.STATUS_ZOMBIE)


def test_a_child_out_of_time_gives_no_answer(make):
    kill_children()
    assert screen(make("clip.mp4"), patience_seconds=0) is None


def test_a_child_serves_file_after_file_until_it_meets_a_bad_one(make):
    kill_children()
    path = make("clip.mp4")
    assert screen(path) == probe(path)
    [first] = children()
    assert screen(path) == probe(path)
    assert children() == [first]
    with pytest.raises(RefusedRecording):
        screen(__file__)
    assert children() == []


def test_a_child_that_died_while_idle_costs_no_file_its_screening(make):
    screen(path := make("clip.mp4"))
    kill_children()
    assert screen(path) == probe(path)


@pytest.mark.parametrize("megabytes", [1, 150, 200, 250, 300])
def test_a_child_out_of_memory_never_blames_the_file(real, megabytes):
    path = real / "samsung_4k60_portrait.mp4"
    found = screen(path, memory_bytes=megabytes * 1024**2)
    assert found is None or (megabytes > 1 and found == probe(path))
