"""Make docs/desk.png: the desk of a temporary site, on a synthetic sample shown beside slides.

The site analyses the video as it would any other. Needs Playwright, Chromium, ffmpeg and, for the
language switch, a CJK font.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
SAMPLE = ROOT / "cies_app/standalone/demo/samples/how-bread-rises.mp4"
SLIDE_SECONDS = 5.5
SLIDES = (
    ("#1f3a5f", "#ffffff", "How bread rises", "Flour, water, yeast and time"),
    ("#fbf4e4", "#5a3b12", "1. Yeast eats sugar", "and gives off a gas"),
    ("#1e5147", "#ffffff", "2. Dough traps it", "in thousands of bubbles"),
    ("#f3e3dc", "#6b2a1a", "3. The loaf rises", "until the oven sets it"),
)
COMMENTS = ((1, "A clear opening."), (12, "Rehearse the link between these two steps."))
PASSWORD = "only for this picture"
PATIENCE_SECONDS = 1200
FONT = '"Noto Sans", "Noto Sans CJK SC", system-ui'


def compose(folder: Path) -> Path:
    for number, (paper, ink, title, line) in enumerate(SLIDES):
        slide = Image.new("RGB", (1280, 720), paper)
        draw = ImageDraw.Draw(slide)
        draw.text((70, 250), title, ink, ImageFont.load_default(76))
        draw.text((70, 360), line, ink, ImageFont.load_default(42))
        draw.text((70, 640), "Synthetic sample", ink, ImageFont.load_default(26))
        slide.save(folder / f"slide{number}.png")
    layout = "[0]fps=15[slides];[1]crop=240:360,scale=480:720[face];[slides][face]overlay=800"
    slides = ["-framerate", f"1/{SLIDE_SECONDS}", "-i", str(folder / "slide%d.png")]
    encoding = ["-pix_fmt", "yuv420p", "-preset", "veryfast", "-shortest"]
    video = folder / "how-bread-rises.mp4"
    command = ["ffmpeg", "-v", "error", *slides, "-i", str(SAMPLE), "-filter_complex", layout]
    subprocess.run([*command, *encoding, str(video)], check=True)
    return video


@contextmanager
def running_site(data: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "cies_app.standalone", "serve", "--port=0", f"--data={data}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as site:
        try:
            addresses = (re.search(r"running at (\S+)/", line) for line in site.stdout or ())
            yield next(match[1] for match in addresses if match)
        finally:
            site.terminate()


def hand_in_and_comment(data: Path, video: Path) -> str:
    """Returns the path of the submission's desk, once it is analysed."""
    os.environ.update(DJANGO_SETTINGS_MODULE="cies_app.standalone.settings", CIES_DATA=str(data))
    django.setup()
    from django.contrib.auth.models import User
    from django.core.files import File
    from django.urls import reverse

    from cies_app.adapter import Role
    from cies_app.models import TeachingUnit, UnitMember
    from cies_app.scheme import RubricRow, Scale, Scheme
    from cies_app.services import hand_in
    from cies_app.services.assignments import assignments
    from cies_app.services.enrolment import courses
    from cies_app.services.marking import comments

    teacher, student = (
        User.objects.create_user(role.lower(), "", PASSWORD, first_name="Sample", last_name=role)
        for role in ("Teacher", "Student")
    )
    unit = UnitMember.objects.create(unit=TeachingUnit.with_slug(), user=teacher).unit
    course = courses.create_course(teacher, unit, "Sample course")
    courses.roster().enrol(course, student, Role.STUDENT)
    rubric = (
        RubricRow("Content", ("Thin", "Sound", "Thorough")),
        RubricRow("Delivery", ("Halting", "Clear", "Fluent")),
    )
    scheme = Scheme(Scale(tuple("EDCBA"), pass_from=2), rubric)
    task = assignments.set_assignment(teacher, course, "Explain an everyday thing", scheme=scheme)
    with video.open("rb") as file:
        submission = hand_in.hand_in(student, task, File(file), synthetic=True)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (submission.assessment_id and submission.playback):
        if submission.state in ("failed", "refused") or time.monotonic() > deadline:
            raise SystemExit(f"The sample was not analysed: it is {submission.state}.")
        time.sleep(1)
        submission.refresh_from_db()
    for seconds, text in COMMENTS:
        comments.add_comment(teacher, submission, seconds, text)
    return reverse("cies:submission", args=[submission.pk])


def photograph(url: str) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900}, color_scheme="light")
        page.goto(url)
        page.get_by_label("Username").fill("teacher")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.locator("[data-ready]").wait_for()
        page.evaluate("font => document.body.style.setProperty('--cies-font', font)", FONT)
        for key in ("r", "2", "3", "4", "f"):
            page.keyboard.press(key)
        page.keyboard.type("Your three steps are right. Now rehearse them until they flow.")
        page.keyboard.press("Escape")
        video = page.locator("video")
        video.evaluate("video => { video.currentTime = 6 }")
        expect(video).to_have_js_property("seeking", False, timeout=60_000)
        expect(page.locator(".filmstrip canvas")).to_have_count(len(SLIDES), timeout=60_000)
        return page.screenshot()


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with TemporaryDirectory() as name:
        video, data = compose(Path(name)), Path(name) / "site"
        with running_site(data) as address:
            picture = Image.open(BytesIO(photograph(address + hand_in_and_comment(data, video))))
    # A palette keeps the file small.
    picture.convert("RGB").quantize(kmeans=1).save(ROOT / "docs/desk.png", optimize=True)


if __name__ == "__main__":
    main()
