"""Synthetic slide shows, through the real decoder and the real text networks."""

import math
import shutil
import subprocess
from itertools import pairwise

import cv2
import numpy as np
import pypdfium2
import pytest

import grading
from grading import blocks
from grading.content.slides import ocr, reader
from tests.grading.vision.scenes import film, paste, talking
from tests.recordings import ffmpeg, require

pytestmark = pytest.mark.slow

SNACKS = ("Snacks on campus", "A vending machine sells water", "Coins are counted first")
PRICES = ("Setting prices", "Demand falls as prices rise")


def write(picture, text, x, y, size):
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, (40, 20, 0), 2, cv2.LINE_AA)
    return picture


def page(title, *bullets):
    picture = write(np.full((360, 640, 3), 245, np.uint8), title, 20, 50, 1.2)
    for row, bullet in enumerate(bullets):
        write(picture, bullet, 30, 120 + 60 * row, 0.7)
    return picture


def watch(path, block_seconds=math.inf):
    plan = blocks.plan(path, embed=False, channels=["picture"], block_seconds=block_seconds)
    done = [blocks.analyse_block(path, plan, index) for index in range(len(plan["blocks"]))]
    return grading.Features.from_bytes(blocks.gather(plan, done).to_bytes())


def shown(features):
    return [(s.start, s.end, tuple(s.text.splitlines()), s.picture) for s in features.slides]


@pytest.fixture
def calls(monkeypatch):
    """The names of the text networks, as often as each was run."""
    made = []

    def counted(name, real):
        return lambda rgb: made.append(name) or real(rgb)

    for name in ("find_lines", "read_line"):
        monkeypatch.setattr(ocr, name, counted(name, getattr(ocr, name)))
    return made


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    """A slide that is built up, another, and the first again."""
    pages = [page(*SNACKS[:1]), page(*SNACKS[:2]), page(*SNACKS), page(*PRICES), page(*SNACKS)]
    return film(tmp_path_factory.mktemp("show"), lambda time: pages[int(time // 4)], 20, rate=2)


def test_a_build_up_and_a_slide_shown_again_are_read_once(show, calls):
    features = watch(show)
    assert shown(features) == [(0, 12, SNACKS, 0), (12, 16, PRICES, 1), (16, 20, SNACKS, 0)]
    assert (calls.count("find_lines"), calls.count("read_line")) == (2, 5)
    assert [each.title for each in features.outline] == [SNACKS[0], PRICES[0], SNACKS[0]]
    kept = cv2.imdecode(features.slide_pictures[1], cv2.IMREAD_COLOR)
    assert cv2.PSNR(kept, page(*PRICES)) > 30


def test_blocks_give_the_slides_of_one_pass(show):
    assert shown(watch(show, block_seconds=7)) == shown(watch(show))


def test_a_line_that_stays_is_not_read_again(tmp_path, calls):
    pages = [page(*SNACKS), page(SNACKS[0], PRICES[1])]
    features = watch(film(tmp_path, lambda time: pages[int(time // 3)], 6, rate=2))
    assert features.slides[1].text.splitlines() == [SNACKS[0], PRICES[1]]
    assert calls.count("read_line") == 4


@pytest.mark.parametrize("place", [(470, 220, 160), (400, 80, 240)])
def test_slides_are_read_beside_a_presenter(shared, tmp_path, place):
    face, pages = talking(shared), [page(*SNACKS), page(*PRICES)]
    path = film(tmp_path, lambda time: paste(pages[int(time // 7)], face(time), *place), 14)
    assert shown(watch(path)) == [(0, 7, SNACKS, 0), (7, 14, PRICES, 1)]


def test_a_webcam_costs_no_reading(shared, tmp_path, calls):
    face = talking(shared)
    features = watch(film(tmp_path, lambda time: write(face(time).copy(), "Wei", 5, 280, 0.6), 8))
    assert (features.slides, features.slide_pictures, calls) == ((), (), [])


def test_a_brand_before_a_camera_is_no_slide(shared):
    assert watch(shared / "media/real/firefox_webcam.webm").slides == ()


def test_subtitles_and_a_pointer_are_no_part_of_a_slide(tmp_path):
    said = ["today I talk about snacks", "which students often buy", "between their two lectures"]

    def scene(time):
        picture = write(page(*SNACKS), said[int(time // 2) % 3], 150, 335, 0.7)
        return cv2.circle(picture, (420 + 30 * int(time // 3), 230), 5, (0, 0, 255), -1)

    assert shown(watch(film(tmp_path, scene, 12, rate=2))) == [(0, 12, SNACKS, 0)]


def test_a_picture_that_never_stands_still_is_not_read(tmp_path, calls):
    tall = cv2.resize(np.random.default_rng(0).integers(0, 255, (45, 32, 3), np.uint8), (640, 900))
    path = film(tmp_path, lambda time: tall[round(50 * time) :][:360].copy(), 10, rate=2)
    assert (watch(path).slides, calls) == ((), [])


def test_a_picture_that_keeps_changing_is_read_within_the_allowance(tmp_path, calls, monkeypatch):
    monkeypatch.setattr(reader, "WORK_AT_ONCE", 200)
    monkeypatch.setattr(reader, "WORK_PER_SECOND", 10)
    random = np.random.default_rng(0)
    pages = [page(*("".join(random.choice([*"abcdefgh"], 16)) for _ in "ab")) for _ in range(12)]
    slides = watch(film(tmp_path, lambda time: pages[int(time // 2)], 24, rate=2)).slides
    assert 2 <= len(slides) == calls.count("find_lines") <= 4
    assert all(one.end <= other.start for one, other in pairwise(slides))


def test_a_chinese_slide_is_read_in_whole_paragraphs(shared, tmp_path):
    deck = pypdfium2.PdfDocument(shared / "data/slides/ch00-introduction.pdf")
    picture = deck[3].render(4 / 3).to_numpy()[:720, :1280, :3].copy()
    (slide,) = watch(film(tmp_path, lambda time: picture, 2, rate=2)).slides
    assert slide.title == "学习本课程的目的"
    assert "掌握一些基本的嵌入式开发技能。" in slide.text.splitlines()
    assert "处理器的操作系统并了解" in slide.text


def test_a_talk_that_reads_its_slides_is_found(shared):
    result = grading.assess(shared / "faults/talks/reads_slides.mp4")
    assert result.measures.read_from_slides >= 0.9
    titles = ["Fatigue (material)", "Characteristics", "Summary"]
    assert [each.title for each in result.outline] == titles
    assert result.problems == ()
    assert {"start", "end", "text"} <= result.as_dict()["slides"][0].keys()


def test_a_word_that_an_accent_changes_is_mended_from_the_slide(tmp_path):
    require(shutil.which("espeak-ng"), "espeak-ng")
    # A synthetic voice that says w for v.
    said = "Our campus has a wending machine. Students buy water from the wending machine each day."
    subprocess.run(["espeak-ng", "-s", "140", "-w", tmp_path / "voice.wav", said], check=True)
    picture = film(tmp_path, lambda time: page(*SNACKS), 7, rate=2)
    ffmpeg("-i", picture, "-i", tmp_path / "voice.wav", "-c:v", "copy", tmp_path / "talk.mp4")
    words = grading.analyse(tmp_path / "talk.mp4", embed=False).words
    assert [word.word for word in words if word.heard_as] == ["vending", "vending"], words
