import itertools
from bisect import bisect_right

import av
import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.media.frames import Frame, read_frames
from grading.media.probe import probe
from tests.odd_recordings import expectations
from tests.recordings import ffmpeg

X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=20:min-keyint=20"
STREAM_KINDS = {
    "b_frames.mp4": "-c:v libx264 -g 20",
    "open_gop.mp4": "-c:v libx264 -x264-params open-gop=1:keyint=18:b-adapt=0",
    "open_gop.ts": "-c:v libx264 -x264-params open-gop=1:keyint=18:b-adapt=0",
    "fragments.mp4": "-c:v libx264 -g 20 -movflags frag_keyframe+empty_moov",
    "rolling_refresh.mp4": "-c:v libx264 -x264-params intra-refresh=1:keyint=20:bframes=0",
    "uneven.mkv": "-vf select=lt(mod(n\\,40)\\,17) -fps_mode vfr -c:v libx264 -g 15",
    "hevc.mp4": X265,
    "hevc_closed.mp4": f"{X265}:open-gop=0",
    "hevc_layers.mp4": f"{X265}:temporal-layers=1",
    "no_index.webm": "-c:v libvpx -g 20 -live 1",
    "vp9.webm": "-c:v libvpx-vp9 -g 20 -cpu-used 8",
    "mpeg2.mpg": "-c:v mpeg2video -bf 2",
    "fields.ts": "-c:v libx264 -g 20 -flags +ilme+ildct",
    "flash.flv": "-c:v libx264 -g 20",
}


def frames(path, per_second=1, **span):
    return list(read_frames(path, probe(path), per_second, **span))


def difference(a, b):
    return np.abs(a.astype(int) - b).mean()


@pytest.fixture(scope="module", params=STREAM_KINDS)
def fully_decoded(request, make):
    path = make(request.param, STREAM_KINDS[request.param], 6, sound=None)
    found = probe(path)
    with av.open(path) as container:
        decoded = list(container.decode(video=0))
    times = [frame.time - found.origin for frame in decoded]
    return path, found, times, [Frame(frame, found, 0, False) for frame in decoded]


@settings(derandomize=True, max_examples=15, deadline=None)
@given(
    per_second=st.sampled_from([0.3, 1, 2, 2.5, 3, 10, 40]),
    start=st.integers(0, 24).map(lambda quarters: quarters / 4),
    length=st.sampled_from([0.5, 3, 10]),
    threaded=st.booleans(),
)
def test_skipping_and_seeking_give_exactly_the_frames_of_a_full_decode(
    fully_decoded, per_second, start, length, threaded
):
    path, found, times, pictures = fully_decoded
    end = min(start + length, found.picture_end - 0.001)
    instants = [k / per_second for k in range(250) if start <= k / per_second < end]
    with pytest.MonkeyPatch.context() as patch:
        if threaded:
            patch.setattr("grading.media.frames.MAX_PIXELS_FOR_ONE_THREAD", 0)
            patch.setattr("grading.media.frames.DECODER_THREADS", 3)
        read = list(read_frames(path, found, per_second, start, start + length))
    assert [frame.time for frame in read] == instants
    shown = [bisect_right(times, time + 0.001) - 1 for time in instants]
    for frame, index, before in zip(read, shown, [None, *shown], strict=False):
        assert np.array_equal(frame.rgb(160), pictures[index].rgb(160)), frame.time
        assert frame.repeated == (index == before)


def test_odd_files_show_the_clean_picture(odd, subtests):
    clean = [frame.resized(160, 90) for frame in frames(odd / "clean.mp4", 0.25)]
    for row in expectations(odd):
        if row["expect"] == "same":
            with subtests.test(row["file"]):
                read = frames(row["path"], 0.25, end=20)
                assert len(read) == (4 if row["file"] == "video_ends_early.mp4" else 5)
                most = 7 if "hdr" in row["file"] else 3
                for frame, expected in zip(read, clean, strict=False):
                    assert difference(frame.resized(160, 90), expected) < most


def test_real_files_give_upright_frames_that_are_never_enlarged(real, subtests):
    for row in expectations(real):
        if row["has_video"] == "yes":
            with subtests.test(row["file"]):
                [frame] = frames(row["path"], end=1)
                size = int(row["display_height"]), int(row["display_width"])
                assert frame.rgb(9999).shape == (*size, 3)
                assert max(frame.rgb(100).shape) == 100


def test_a_file_without_a_picture_has_no_frames(real):
    assert frames(real / "audio_only.mp4") == []


def test_a_picture_that_starts_late_keeps_its_place_on_the_clock(make):
    path = make("late.mkv", "-vf select=gte(t\\,2) -fps_mode vfr", 4)
    assert [frame.time for frame in frames(path, end=4)] == [2, 3]


def test_avi_with_b_frames_keeps_every_frame_in_order(make):
    avi, mp4 = (frames(make(name, "-c:v libx264", sound=None), 25) for name in ("a.avi", "a.mp4"))
    assert len(avi) == len(mp4)
    assert all(np.array_equal(a.rgb(80), b.rgb(80)) for a, b in zip(avi, mp4, strict=True))


@pytest.mark.parametrize(
    ("turns", "mirrored"), list(itertools.product(range(4), (False, True))), ids=str
)
def test_every_turn_and_mirror_is_undone(make, tmp_path, turns, mirrored):
    plain, turned = make("plain.mp4", seconds=0.2, sound=None), tmp_path / "turned.mp4"
    with av.open(plain) as source, av.open(turned, "w") as output:
        stream = output.add_stream_from_template(source.streams[0])
        stream.set_display_rotation(90 * turns, hflip=mirrored)
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                output.mux(packet)
    expected = np.rot90(frames(plain)[0].rgb(160), turns)
    expected = expected[:, ::-1] if mirrored else expected
    [frame] = frames(turned)
    assert np.array_equal(frame.rgb(160), expected)
    padded = np.pad(expected, ((10, 0), (0, 0), (0, 0)), mode="edge")
    assert difference(frame.crop(20, -10, 60, 60, 60), padded[:60, 20:80]) < 1


@pytest.mark.parametrize(
    "options",
    [
        "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709",
        "-vf scale=out_color_matrix=bt709:out_range=pc,format=yuv420p10le "
        "-colorspace bt709 -color_range pc",
        "-pix_fmt yuv422p10le",
        "-c:v mjpeg -pix_fmt yuvj422p",
        "-c:v png",
        "-c:v qtrle",
        "-c:v rawvideo -pix_fmt uyvy422",
        *(
            f"-vf format=gbrp,zscale=tin=bt709:pin=bt709:t={curve}:p=bt2020:m=bt2020nc:r=tv"
            f":npl=203,format=yuv420p10le -colorspace bt2020nc -color_trc {curve}"
            for curve in ("smpte2084", "arib-std-b67")
        ),
    ],
)
def test_colours_come_back_whatever_their_encoding(make, options):
    path = make("a.mov", options, 0.2, picture="color=0xb4643c:size=64x64,format=rgb24", sound=None)
    most = 7 if "zscale" in options else 3
    assert frames(path)[0].rgb(8)[4, 4].tolist() == pytest.approx([0xB4, 0x64, 0x3C], abs=most)


def test_a_phone_turned_midway_is_fitted_and_not_stretched(make, tmp_path):
    for name, size in (("wide", "160x96"), ("tall", "96x160")):
        clip = make("a.webm", "-c:v libvpx", 1, f"color=white:size={size}", None)
        clip.rename(tmp_path / f"{name}.webm")
    (tmp_path / "list").write_text("file wide.webm\nfile tall.webm\n")
    ffmpeg("-f", "concat", "-i", tmp_path / "list", "-c", "copy", tmp_path / "both.webm")
    wide, tall = (frame.rgb(160)[48, :, 0] > 128 for frame in frames(tmp_path / "both.webm"))
    assert (wide.sum(), tall.sum()) == (160, 58)


@pytest.fixture(scope="module")
def smooth_frame(make):
    return frames(make("a.mp4", "-vf gblur=sigma=8 -crf 5", 0.2, sound=None))[0]


@settings(derandomize=True, deadline=None)
@given(
    x=st.integers(-200, 200),
    y=st.integers(-200, 200),
    w=st.integers(8, 250),
    shape=st.floats(0.8, 1.25),
    size=st.integers(64, 224),
)
def test_a_crop_is_that_region_of_the_edge_padded_picture(smooth_frame, x, y, w, shape, size):
    h = round(w * shape)
    padded = np.pad(smooth_frame.rgb(160), ((200, 400), (200, 400), (0, 0)), mode="edge")
    region = padded[y + 200 : y + 200 + h, x + 200 : x + 200 + w]
    expected = cv2.resize(region, (size, size), interpolation=cv2.INTER_AREA)
    crop = smooth_frame.crop(x, y, w, h, size)
    assert (crop.shape, crop.dtype) == (expected.shape, np.uint8)
    assert difference(crop, expected) < 8
