"""Each odd and each real file through `cies assess`, in one process, and through the preview."""

import json
import subprocess
import sys

import pytest

import grading
from tests.odd_recordings import expectations
from tests.recordings import ffmpeg

OTHER_PICTURE = {"half_fps_screen_capture.mp4", "video_ends_early.mp4"}


def assessed(rows):
    files = [row["path"] for row in rows]
    command = [sys.executable, "-m", "cies_app.standalone", "assess", "--json", *files]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    return {row["file"]: json.loads(line) for row, line in zip(rows, lines, strict=True)}


def codes(line):
    return [problem["code"] for problem in line["problems"]]


def test_each_odd_file_gives_its_expected_result(odd):
    rows = expectations(odd)
    lines = assessed(rows)
    clean = lines["clean.mp4"]["measures"]
    for row in rows:
        name, expect, line = row["file"], row["expect"], lines[row["file"]]
        if expect == "refuse":
            assert set(line) == {"file", "error"}, name
        elif expect == "no_video":
            found = line["verdict"], codes(line), line["media"]["has_video"]
            assert found == ("qualified", [], False), name
        elif expect != "same":
            assert codes(line) == [expect], name
            assert line["verdict"] != "unqualified", name
        else:
            assert (line["verdict"], codes(line)) == ("qualified", []), name
            pace, visible = (line["measures"][m] for m in ("words_per_minute", "presenter_visible"))
            assert pace == pytest.approx(clean["words_per_minute"], rel=0.05), name
            if name not in OTHER_PICTURE:
                assert visible == pytest.approx(clean["presenter_visible"], abs=0.05), name


def test_each_real_file_is_read_or_refused_as_expected(real):
    rows = expectations(real)
    for row, line in zip(rows, assessed(rows).values(), strict=True):
        assert ("error" in line) == (row["outcome"] == "refuse"), row["file"]
        if "error" not in line:
            assert line["media"] == {
                "seconds": pytest.approx(float(row["seconds"]), abs=0.1),
                "width": int(row["display_width"] or 0) or None,
                "height": int(row["display_height"] or 0) or None,
                "has_video": row["has_video"] == "yes",
                "has_audio": row["has_audio"] == "yes",
            }, row["file"]


def test_the_preview_finds_the_same_problems(odd):
    on_video = grading.Criteria()
    for row in expectations(odd):
        if row["expect"] == "refuse":
            with pytest.raises(grading.RefusedRecording):
                grading.preview(row["path"])
        else:
            found = [problem.code for problem in grading.preview(row["path"], criteria=on_video)]
            assert found == ([] if row["expect"] == "same" else [row["expect"]]), row["file"]


@pytest.mark.parametrize(
    ("name", "source", "found"),
    [
        ("long.mp4", "clean.mp4", ""),
        ("long.mkv", "noisy.mp4", "noisy"),
        ("long.ts", "dark.mp4", "dark"),
    ],
)
def test_a_long_file_is_previewed_without_torch(odd, talk, tmp_path, name, source, found):
    # Looped, the two mutes of the odd files would be a series of dropouts.
    sound = odd / source if found == "noisy" else talk
    looped = [part for file in (odd / source, sound) for part in ("-stream_loop", 9, "-i", file)]
    ffmpeg(*looped, "-map", "0:v", "-map", "1:a", "-c", "copy", tmp_path / name)
    script = (
        "import grading, sys; print(*(p.code for p in grading.preview(sys.argv[1])));"
        "sys.exit('torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / name], text=True)
    assert printed.strip() == found
