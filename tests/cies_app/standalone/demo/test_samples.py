from collections import Counter

import pytest

from cies_app.standalone.demo.manifest import SAMPLES_FOLDER, read_samples
from grading.media.playback import write_playback_copy
from grading.media.probe import probe
from tests.remuxes import is_remux


def test_the_manifest_lists_each_shipped_video_once():
    listed = sorted(sample.path for sample in read_samples())
    assert listed == sorted(SAMPLES_FOLDER.glob("*.mp4"))


def test_the_samples_stay_under_four_megabytes():
    assert sum(sample.path.stat().st_size for sample in read_samples()) < 4_000_000


@pytest.mark.parametrize("sample", read_samples(), ids=lambda sample: sample.file)
def test_a_sample_plays_in_browsers_without_transcoding(sample, tmp_path):
    copy = write_playback_copy(sample.path, probe(sample.path), tmp_path)
    assert is_remux(copy.path, sample.path)


def test_the_labels_need_both_picture_and_sound():
    kinds = Counter((sample.label, sample.faults) for sample in read_samples() if sample.label)
    assert kinds == {
        ("qualified", ""): 6,
        ("unqualified", "turned_away"): 3,
        ("unqualified", "long_pauses"): 3,
        ("unqualified", "turned_away long_pauses"): 2,
    }
