import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.views.byte_ranges import asked_range
from tests.cies_app.classroom import PLAYBACK, signed_in, url, waiting


@pytest.mark.parametrize(
    ("asked", "status", "content_range", "content"),
    [
        ("", 200, None, PLAYBACK),
        ("bytes=0-1", 206, "bytes 0-1/1024", PLAYBACK[:2]),
        ("bytes=1000-", 206, "bytes 1000-1023/1024", PLAYBACK[1000:]),
        ("bytes=1000-9999", 206, "bytes 1000-1023/1024", PLAYBACK[1000:]),
        ("bytes=-10", 206, "bytes 1014-1023/1024", PLAYBACK[-10:]),
        ("bytes=1024-", 416, "bytes */1024", b""),
        ("bytes=-0", 416, "bytes */1024", b""),
        ("bytes=9-2", 200, None, PLAYBACK),
        ("bytes=0-1,5-6", 200, None, PLAYBACK),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_video_is_served_in_the_part_asked_for(
    teacher, assessed, asked, status, content_range, content
):
    response = signed_in(teacher).get(url("video", assessed), headers={"Range": asked})
    assert (response.status_code, response.get("Content-Range")) == (status, content_range)
    assert response.getvalue() == content
    assert int(response["Content-Length"]) == len(content)
    assert "private" in response["Cache-Control"]


@settings(derandomize=True, deadline=None)
@given(st.from_regex(r"bytes=\d{0,25}-\d{0,25}", fullmatch=True) | st.text(), st.integers(0, 999))
def test_no_header_reaches_outside_the_file(header, size):
    part = asked_range(header, size)
    assert not part or 0 <= part.start < part.stop <= size


def test_the_original_never_stands_in_for_a_missing_playback_copy(teacher, assignment, student):
    submission = waiting(assignment, student, playback=None)
    for name in ("video", "poster"):
        assert signed_in(teacher).get(url(name, submission)).status_code == 404
