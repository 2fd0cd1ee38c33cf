from functools import partial

import av
import cv2
import numpy as np
import pytest
from scipy.signal import correlate

from grading.media.frames import read_frames
from grading.media.playback import write_playback_copy, write_poster
from grading.media.probe import probe
from grading.media.sound import SAMPLE_RATE, read_sound
from tests.browsers import launch
from tests.firefox import firefox
from tests.odd_recordings import expectations
from tests.recordings import ffmpeg
from tests.remuxes import is_remux

PLAY_AND_SEEK = """async ([source, time, expected]) => {
    const video = Object.assign(document.createElement("video"), {src: source, muted: true});
    document.body.replaceChildren(video);
    const event = name => new Promise((resolve, reject) => {
        video.addEventListener(name, resolve, {once: true});
        video.onerror = () => reject(new Error(video.error.message));
        setTimeout(() => reject(new Error(`no ${name}`)), 30000);
    });
    await event("loadeddata");
    video.currentTime = time;
    await event("seeked");
    const sought = video.currentTime;
    const difference = () => {
        const canvas = new OffscreenCanvas(256, 256).getContext("2d");
        canvas.imageSmoothingQuality = "high";
        canvas.drawImage(video, 0, 0, 256, 256);
        // Averaged down to 16 by 16 here, since Firefox would skip most pixels.
        const colours = new Float32Array(16 * 16 * 3);
        canvas.getImageData(0, 0, 256, 256).data.forEach((value, at) => {
            const cell = Math.floor(at / 16384) * 16 + Math.floor(at % 1024 / 64);
            if (at % 4 < 3) colours[cell * 3 + at % 4] += value / 256;
        });
        const sum = expected.reduce((sum, value, at) => sum + Math.abs(value - colours[at]), 0);
        return sum / colours.length;
    };
    // On a busy machine "seeked" comes before the frame reaches the compositor, which is drawn.
    const deadline = performance.now() + 30000;
    let unlike;
    while ((unlike = difference()) >= 10 && performance.now() < deadline) {
        await new Promise(resolve => setTimeout(resolve, 50));
    }
    video.currentTime = Math.max(0, video.duration - 0.1);
    await event("seeked");
    await Promise.all([event("ended"), video.play()]);
    return {
        sought, seconds: video.duration, width: video.videoWidth, height: video.videoHeight,
        heard: video.mozHasAudio ?? video.webkitAudioDecodedByteCount > 0,
        unlike,
    };
}"""


def copy_of(path, folder):
    return write_playback_copy(path, probe(path), folder)


def thumbnail(path, time):
    frame = next(read_frames(path, probe(path), 100, start=time))
    return cv2.resize(frame.rgb(640), (16, 16), interpolation=cv2.INTER_AREA).astype(int)


@pytest.fixture(scope="module")
def copies(odd, real, tmp_path_factory):
    rows = expectations(odd) + expectations(real)
    paths = [row["path"] for row in rows if "refuse" not in row.values()]
    return {path: copy_of(path, tmp_path_factory.mktemp("copy")) for path in paths}


@pytest.fixture
def blank_page(tmp_path):
    (tmp_path / "page.html").write_text("<!doctype html><body>")
    return (tmp_path / "page.html").as_uri()


def assert_plays_and_seeks_upright(path, copy, play_and_seek):
    found = probe(path)
    time = round(found.seconds * 0.43, 2)
    expected = thumbnail(path, time).ravel().tolist() if found.has_video else []
    seen = play_and_seek([copy.path.as_uri(), time, expected])
    assert seen["sought"] == pytest.approx(time, abs=0.01)
    assert seen["seconds"] == pytest.approx(found.seconds, abs=0.15)
    assert seen["heard"] == found.has_audio
    if found.has_video:
        shape = seen["width"] / seen["height"]
        assert shape == pytest.approx(found.width / found.height, rel=0.01)
        assert seen["unlike"] < 10


@pytest.mark.browser
def test_every_copy_plays_and_seeks_upright_in_chromium(copies, playwright, blank_page, subtests):
    browser = launch(playwright, "--allow-file-access-from-files")
    page = browser.new_page()
    page.goto(blank_page)
    for path, copy in copies.items():
        with subtests.test(path.name):
            assert_plays_and_seeks_upright(path, copy, partial(page.evaluate, PLAY_AND_SEEK))
    browser.close()


@pytest.mark.browser
def test_encoded_and_remuxed_copies_play_and_seek_in_firefox(real, talk, blank_page, tmp_path):
    names = ("chrome_webcam.webm", "firefox_webcam.webm", "audio_only.mp4")
    with firefox({"security.fileuri.strict_origin_policy": False}) as browser:
        browser.get(blank_page)
        play = partial(browser.execute_script, f"return ({PLAY_AND_SEEK})(arguments[0])")
        for path in (talk, *(real / name for name in names)):
            assert_plays_and_seeks_upright(path, copy_of(path, tmp_path / path.stem), play)


def test_no_copy_has_tags_or_other_tracks(copies, subtests):
    structural = {"major_brand", "minor_version", "compatible_brands", "encoder", "duration"}
    structural |= {"language", "handler_name", "vendor_id"}
    for path, copy in copies.items():
        with subtests.test(path.name), av.open(copy.path) as container:
            found = probe(path)
            kinds = ["video"] * found.has_video + ["audio"] * found.has_audio
            assert [stream.type for stream in container.streams] == kinds
            assert copy.content_type == f"{kinds[0]}/{copy.path.suffix[1:]}"
            tags = {
                tag.lower() for part in (container, *container.streams) for tag in part.metadata
            }
            assert tags <= structural
            assert b"+000.0000" not in copy.path.read_bytes()
            assert list(copy.path.parent.iterdir()) == [copy.path]


@pytest.mark.parametrize(
    "name",
    [
        "antiphase.mp4",
        "right_channel_only.mp4",
        "first_track_silent.mkv",
        "late_audio_and_gap.mkv",
        "sample_rate_change.ts",
        "interlaced.mts",
    ],
)
def test_a_mono_player_that_ignores_timestamps_hears_the_speech_in_sync(copies, odd, name):
    raw = copies[odd / name].path.parents[1] / f"{name}.raw"
    ffmpeg("-i", copies[odd / name].path, "-ac", 1, "-ar", SAMPLE_RATE, "-f", "f32le", raw)
    part = slice(16 * SAMPLE_RATE, 19 * SAMPLE_RATE)
    expected = read_sound(odd / name, probe(odd / name))[part]
    match = correlate(np.fromfile(raw, np.float32)[part], expected) / (expected**2).sum()
    assert match.max() > 0.9
    assert abs(match.argmax() / SAMPLE_RATE - 3) < 0.03


def test_only_what_all_browsers_play_is_remuxed(copies, odd, real):
    plain = [odd / "clean.mp4", odd / "rotated_90.mov", real / "audio_only.mp4"]
    other = [odd / name for name in ("mirrored.mp4", "hdr_hlg_10bit.mov", "antiphase.mp4")]
    other += [real / "chrome_webcam.webm", real / "firefox_webcam.webm"]
    assert [path for path in plain + other if is_remux(copies[path].path, path)] == plain


@pytest.mark.parametrize(
    "options", ["-c:v libvpx -c:a libopus", "-c:v libvpx-vp9 -cpu-used 8 -an", "-vn -c:a libopus"]
)
def test_webm_becomes_what_an_older_iphone_plays(make, tmp_path, options):
    path = make("a.webm", options)
    copy, found = copy_of(path, tmp_path / "copy"), probe(path)
    with av.open(copy.path) as container:
        assert "mp4" in container.format.name
        tracks = [(stream.name, stream.profile) for stream in container.streams]
    assert tracks == [("h264", "High")] * found.has_video + [("aac", "LC")] * found.has_audio


def test_a_transcode_is_h264_within_720p_with_its_index_first(copies, real):
    path = copies[real / "dolby_vision_edit_list.mp4"].path
    with av.open(path) as container:
        picture, sound = container.streams
        assert (picture.name, picture.pix_fmt, sound.name) == ("h264", "yuv420p", "aac")
        assert (picture.width, picture.height) == (720, 1280)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_what_was_trimmed_off_is_not_served(make, tmp_path):
    trimmed = tmp_path / "trimmed.mp4"
    ffmpeg("-ss", 3, "-i", make("whole.mp4", seconds=4), "-c", "copy", trimmed)
    with av.open(copy_of(trimmed, tmp_path).path, options={"ignore_editlist": "1"}) as container:
        assert len(list(container.decode(video=0))) <= 35


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.avi", "-c:v libx264"),
        ("a.mpg", ""),
        ("a.flv", "-ar 44100"),
        ("a.ogg", ""),
        ("a.mov", "-c:v prores -c:a pcm_s24le"),
        ("a.mkv", "-c:v libx264 -c:a libopus -output_ts_offset 100"),
        ("a.mkv", "-c:v libx264 -c:a aac -output_ts_offset 100"),
        ("a.webm", "-c:v libvpx -c:a libvorbis"),
        ("a.webm", "-vn"),
        ("a.mp4", "-ac 6"),
    ],
)
def test_other_kinds_keep_their_length_picture_and_sound(make, tmp_path, name, options):
    path = make(name, options)
    copy = copy_of(path, tmp_path / "a: 100%d").path
    before, after = probe(path), probe(copy)
    assert after.seconds == pytest.approx(before.seconds, abs=0.1)
    assert after.origin == pytest.approx(0, abs=0.03)
    assert read_sound(copy, after).std() > 0.05
    if before.has_video:
        assert abs(thumbnail(copy, 1) - thumbnail(path, 1)).mean() < 4


def test_the_original_is_never_overwritten(make):
    path = make("playback.mp4")
    content = path.read_bytes()
    with pytest.raises(ValueError, match="original"):
        copy_of(path, path.parent)
    assert path.read_bytes() == content


def test_the_poster_is_upright_and_in_colour(odd, tmp_path):
    path, poster = odd / "rotated_90.mov", tmp_path / "poster.jpg"
    assert write_poster(path, probe(path), poster)
    rgb = cv2.resize(cv2.imread(str(poster))[..., ::-1], (16, 16), interpolation=cv2.INTER_AREA)
    assert abs(rgb - thumbnail(odd / "clean.mp4", 2)).mean() < 3


@pytest.mark.parametrize(
    ("name", "written"), [("android_metadata_track_first.mp4", True), ("audio_only.mp4", False)]
)
def test_any_picture_however_short_has_a_poster(real, tmp_path, name, written):
    assert write_poster(real / name, probe(real / name), tmp_path / "poster.jpg") == written
    assert (tmp_path / "poster.jpg").exists() == written
