"""`cies assess --points`, on files as people save them and on the talks about metal fatigue."""

import json

import pytest

from grading import BadInput, Point
from grading.commands.point_files import read_points
from tests.grading.commands.test_assess_and_train import cies

LISTED = (
    "要点：\r\n1. 裂纹随每次载荷循环而扩展，直到零件断裂。\r\n\r\n2. 钢材有疲劳极限。（可选）\r\n"  # noqa: RUF001
)
CONTRACT = {"point", "status", "probability", "start", "end", "quote"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_points_are_read_in_any_encoding(tmp_path, encoding):
    (path := tmp_path / "points.txt").write_bytes(LISTED.encode(encoding))
    first, second = read_points(str(path))
    assert (first.text[:2], first.required) == ("裂纹", True)
    assert second == Point("钢材有疲劳极限。", required=False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n- \n", "no point"),
        (b"A claim.\n" * 31, "limit is 30"),
        (b"word " * 200, "longer than 600"),
        (b"{\\rtf1\\ansi Cracks grow.}", "rich text"),
    ],
)
def test_a_file_that_is_no_list_of_points_is_refused(tmp_path, content, cause):
    (path := tmp_path / "points.txt").write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        read_points(str(path))


def test_a_missing_file_of_points_gets_one_line(tmp_path):
    run = cies("assess", "talk.mp4", "--points", "points.txt", cwd=tmp_path)
    (line,) = run.stderr.splitlines()
    assert (run.returncode, "points.txt" in line) == (2, True)


@pytest.mark.slow
def test_the_good_talk_qualifies_and_the_wrong_and_the_stray_one_do_not(shared):
    folder = shared / "faults/talks"
    talks = [f"{name}.m4a" for name in ("good", "wrong", "offtopic")]
    run = cies("assess", *talks, "--points", "points.txt", "--json", cwd=folder)
    good, wrong, stray = lines = [json.loads(line) for line in run.stdout.splitlines()]
    assert [line["verdict"] for line in lines] == ["qualified", "unqualified", "unqualified"]
    assert [each["point"] for each in good["points"]] == (
        (folder / "points.txt").read_text().splitlines()
    )
    assert set(good["points"][0]) >= CONTRACT
    assert good["problems"] == []
    assert [each["status"] for each in good["points"]] == ["covered"] * 5
    assert not any(each["status"] == "covered" for each in wrong["points"])
    assert sum(each["status"] == "contradicted" for each in wrong["points"]) >= 3
    assert any(reason.startswith("The talk contradicts") for reason in wrong["reasons"])
    assert [each["status"] for each in stray["points"]] == ["missing"] * 5
    assert len(stray["reasons"]) == 5
    assert all(reason.startswith("This point is not made") for reason in stray["reasons"])
