import shutil
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.errors import RefusedRecording
from grading.media.frames import read_frames
from grading.media.playback import write_playback_copy
from grading.media.probe import Limits, probe
from grading.media.sound import read_sound
from tests.odd_recordings import expectations
from tests.recordings import ffmpeg


def refusal(path, **limits):
    with pytest.raises(RefusedRecording) as raised:
        probe(path, Limits(**limits))
    assert path.name not in raised.value.cause
    return raised.value.cause


def test_real_files_are_read_as_expected(real, subtests):
    for row in expectations(real):
        with subtests.test(row["file"]):
            if row["outcome"] == "refuse":
                assert "no picture or sound" in refusal(row["path"])
                continue
            found = probe(row["path"])
            assert found.seconds == pytest.approx(float(row["seconds"]), abs=0.07)
            assert str(found.width or "") == row["display_width"]
            assert str(found.height or "") == row["display_height"]
            assert found.has_video == (row["has_video"] == "yes")
            assert found.has_audio == (row["has_audio"] == "yes")
            assert found.truncated == row["what_is_odd"].startswith("truncated")


def test_odd_files_are_read_as_expected(odd, subtests):
    for row in expectations(odd):
        with subtests.test(row["file"]):
            if row["expect"] == "refuse":
                assert refusal(row["path"])
                continue
            found = probe(row["path"])
            assert found.truncated == (row["expect"] == "truncated")
            assert found.has_audio == (row["expect"] != "no_audio")
            assert found.has_video == (row["expect"] != "no_video")
            assert 9 < found.seconds < 15 if found.truncated else abs(found.seconds - 20) < 0.1
            if found.has_video:
                assert (found.width, found.height) in [(640, 360), (641, 361)]


@pytest.mark.parametrize(
    "name", ["concat:a|b.mp4", "-i", "take%d.jpg", "list.m3u8", "notes.txt", "caf\udce9.mp4"]
)
def test_any_name_is_just_a_file(make, tmp_path, monkeypatch, name):
    shutil.copy(make("clip.mp4"), tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert probe(name).width == 160


@pytest.mark.parametrize("name", ["list.m3u8", "list.ffconcat", "list.mp4"])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile clip.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nclip.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_list_of_other_files_is_refused(make, monkeypatch, name, text):
    path = make("clip.ts").with_name(name)
    path.write_text(text)
    monkeypatch.chdir(path.parent)
    assert "playlist" in refusal(path)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    assert "no such file" in refusal(tmp_path / "absent.mp4")
    assert "folder" in refusal(tmp_path)


@pytest.mark.parametrize("name", ["still.jpg", "still.png", "still.gif", "still.mp4"])
def test_a_still_image_is_refused(make, name):
    cause = refusal(make(name, "-frames:v 1", sound=None))
    assert "photo" in cause or "still picture" in cause


def test_limits_on_bytes_and_pixels_include_their_ends(make):
    path = make("clip.mp4")
    size = path.stat().st_size
    assert probe(path, Limits(bytes=size, seconds=2, pixels=160 * 96)).has_video
    assert "larger than the limit" in refusal(path, bytes=size - 1)
    assert "160 by 96" in refusal(path, pixels=160 * 96 - 1)


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", ""), ("a.mkv", ""), ("live.mkv", "-live 1"), ("a.ts", "")]
)
def test_a_long_recording_is_refused_with_or_without_a_stated_duration(make, name, options):
    assert "longer than the limit of 3 seconds" in refusal(make(name, options, 5), seconds=3)


@pytest.mark.parametrize("name", ["a.mkv", "a.avi", "a.wmv", "a.wav"])
def test_a_cut_off_file_is_read_as_far_as_it_goes(make, name):
    path = make(name, seconds=6)
    assert not probe(path).truncated
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    found = probe(path)
    assert found.truncated
    assert 1 < found.seconds < 4


def test_a_copy_that_ends_in_zeros_is_truncated(make):
    path = make("clip.mp4", "-movflags +faststart", 6)
    size = path.stat().st_size
    path.write_bytes(path.read_bytes()[: size // 2].ljust(size, b"\0"))
    found = probe(path)
    assert found.truncated
    assert 2 < found.seconds < 4


@pytest.mark.parametrize("second_starts", [0, 5000])
def test_joined_camcorder_takes_are_laid_end_to_end(make, tmp_path, second_starts):
    takes = [make("a.ts", f"-output_ts_offset {start}", 3) for start in (0, second_starts)]
    path = tmp_path / "joined.ts"
    path.write_bytes(b"".join(take.read_bytes() for take in takes))
    found = probe(path)
    assert found.seconds == pytest.approx(6, abs=0.2)
    assert read_sound(path, found)[80_000:88_000].std() > 0.05
    assert not any(frame.repeated for frame in read_frames(path, found, 2))


def test_an_undecodable_picture_leaves_the_sound(make):
    path = make("clip.mkv", "-c:v libx264")
    path.write_bytes(path.read_bytes().replace(b"V_MPEG4/ISO/AVC", b"V_UNKNOWN/CODEC"))
    found = probe(path)
    assert (found.has_video, found.has_audio) == (False, True)


def test_a_second_track_that_speaks_late_wins_over_a_silent_one(make, tmp_path):
    late = make("late.wav", "-af volume=0:enable=lt(t\\,8)", 12, picture=None)
    path = tmp_path / "two.mkv"
    ffmpeg("-i", late, "-map", 0, "-map", 0, "-filter:a:0", "volume=0", "-c:a", "aac", path)
    assert probe(path).audio_stream == 1


@pytest.fixture(scope="module")
def undamaged(make):
    clips = [
        make("a.mp4", "-movflags +faststart -g 10", 1),
        make("a.webm", "-c:v libvpx", 1),
        make("a.mkv", "-c:v libx264 -c:a aac", 1),
        make("a.ts", "-c:v libx264 -c:a aac", 1),
    ]
    return [clip.read_bytes() for clip in clips]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(clip=st.integers(0, 3), random=st.randoms(use_true_random=True))
def test_a_damaged_file_is_refused_or_can_be_read_and_played(
    undamaged, tmp_path_factory, clip, random
):
    content = bytearray(undamaged[clip])
    for _ in range(random.randint(1, 12)):
        place, length = int(random.random() ** 2 * len(content)), random.choice([1, 4, 200])
        content[place : place + length] = random.randbytes(length)
    path = tmp_path_factory.mktemp("damaged") / "clip"
    path.write_bytes(content[: random.choice([len(content), random.randrange(len(content))])])
    found = None
    with suppress(RefusedRecording):
        found = probe(path, Limits(seconds=20))
    if found:
        assert len(read_sound(path, found)) == round(found.seconds * 16_000) * found.has_audio
        assert all(frame.rgb(32).ndim == 3 for frame in read_frames(path, found, 5))
        assert probe(write_playback_copy(path, found, path.parent).path).seconds > 0


@pytest.mark.parametrize(
    ("module", "heavy"), [("probe", "torch cv2 numpy"), ("screening", "torch cv2 numpy av")]
)
def test_nothing_heavy_is_imported(module, heavy):
    code = f"import sys, grading.media.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(heavy.split()) & set(loaded)
