import html
import re

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import InMemoryStorage
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.views.player.byte_ranges import asked_range
from cies_app.views.player.captions import web_vtt
from grading.assessment import Word
from tests.cies_app.classroom import PLAYBACK, person, signed_in, url, waiting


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
    for name in ("video", "poster", "captions"):
        assert signed_in(teacher).get(url(name, submission)).status_code == 404


def test_the_player_has_the_poster_and_the_transcript_as_captions(student, assessed):
    client = signed_in(student)
    page = client.get(url("submission", assessed)).text
    assert f'poster="{url("poster", assessed)}"' in page
    assert f'<track kind="captions" src="{url("captions", assessed)}"' in page
    captions = client.get(url("captions", assessed))
    assert captions["Content-Type"] == "text/vtt; charset=utf-8"
    cue = "00:00:00.500 --> 00:00:01.500\nPendulums &lt;b&gt;swing.&lt;/b&gt;\n"
    assert captions.text == f"WEBVTT\n\n{cue}"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("a .<>&-\n\r", max_size=30)), st.floats(0, 500))
def test_captions_hold_every_word_as_text_and_nothing_else(texts, step):
    words = [Word(text, n * step, n * step) for n, text in enumerate(texts)]
    header, *cues = web_vtt(words).rstrip("\n").split("\n\n")
    shown = []
    for cue in cues:
        times, text = cue.split("\n")
        start, end = re.fullmatch(r"(\d\d:[0-5]\d:[0-5]\d\.\d{3}) --> (\S+)", times).groups()
        assert start < end
        assert not {"<", ">"} & set(text)
        shown += html.unescape(text).split()
    assert (header, shown) == ("WEBVTT", " ".join(texts).split())


def test_nginx_is_told_the_file_only_after_the_permission_check(teacher, assessed, settings):
    settings.CIES = settings.CIES | {"DELIVERY": "nginx"}
    answer = signed_in(teacher).get(url("video", assessed))
    assert answer["X-Accel-Redirect"] == f"/cies-private/{assessed.playback.name}"
    assert (answer["Content-Type"], answer.content) == ("video/mp4", b"")
    assert "X-Accel-Redirect" not in signed_in(person("ada")).get(url("video", assessed))


class Bucket(InMemoryStorage):
    def __init__(self, query):
        super().__init__()
        self.query = query

    def url(self, name):
        return f"https://bucket.example/{name}{self.query}"


def test_a_storages_url_is_given_only_signed_and_after_the_permission_check(
    teacher, assessed, settings
):
    def fetch(user, query):
        bucket = {"BACKEND": f"{__name__}.Bucket", "OPTIONS": {"query": query}}
        settings.STORAGES = settings.STORAGES | {"bucket": bucket}
        settings.CIES = {"STORAGE": "bucket", "DELIVERY": "signed_url"}
        assessed.playback.storage.save(assessed.playback.name, ContentFile(PLAYBACK))
        return signed_in(user).get(url("video", assessed))

    answer = fetch(teacher, "?signature=1")
    assert answer.url == f"https://bucket.example/{assessed.playback.name}?signature=1"
    assert "no-store" in answer["Cache-Control"]
    assert fetch(person("ada"), "?signature=1").status_code == 404
    with pytest.raises(ImproperlyConfigured):
        fetch(teacher, "")
