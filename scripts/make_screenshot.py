"""Make the manual's screenshots in docs/, on a temporary site with synthetic samples.

The site analyses the videos as it would any others. Needs Playwright, Chromium, ffmpeg and, for the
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
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import Browser, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "cies_app/standalone/demo/samples"
SAMPLE = SAMPLES / "how-bread-rises.mp4"
# They fill the queue beside the one that is marked.
OTHER_SAMPLES = ("why-the-seasons-change.mp4", "why-the-sea-is-salty.mp4", "the-moon.mp4")
SLIDE_SECONDS = 5.5
SLIDES = (
    ("#1f3a5f", "#ffffff", "How bread rises", "Flour, water, yeast and time"),
    ("#fbf4e4", "#5a3b12", "1. Yeast eats sugar", "and gives off a gas"),
    ("#1e5147", "#ffffff", "2. Dough traps it", "in thousands of bubbles"),
    ("#f3e3dc", "#6b2a1a", "3. The loaf rises", "until the oven sets it"),
)
COMMENTS = ((1, "A clear opening."), (12, "Rehearse the link between these two steps."))
POINTS = (
    "Yeast feeds on sugar and gives off a gas.",
    "The dough traps the gas, which makes it rise.",
    "The heat of the oven sets the loaf.",
)
PASSWORD = "only for this picture"
PATIENCE_SECONDS = 1200
FONT = '"Noto Sans", "Noto Sans CJK SC", system-ui'


@dataclass(frozen=True)
class Paths:
    form: str
    queue: str
    submission: str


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


def hand_in_and_comment(data: Path, video: Path) -> Paths:
    """Returns once every sample is analysed. `video` is the first student's."""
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
    from grading.criteria import Criteria, Point

    teacher = User.objects.create_user(
        "teacher", "", PASSWORD, first_name="Sample", last_name="Teacher"
    )
    unit = UnitMember.objects.create(unit=TeachingUnit.with_slug(), user=teacher).unit
    course = courses.create_course(teacher, unit, "Sample course")
    rubric = (
        RubricRow("Content", ("Thin", "Sound", "Thorough")),
        RubricRow("Delivery", ("Halting", "Clear", "Fluent")),
    )
    scheme = Scheme(Scale(tuple("EDCBA"), pass_from=2), rubric)
    criteria = Criteria(points=tuple(Point(text, required=False) for text in POINTS))
    task = assignments.set_assignment(
        teacher, course, "Why does bread rise?", criteria=criteria, scheme=scheme
    )
    submissions = []
    for number, path in enumerate((video, *(SAMPLES / name for name in OTHER_SAMPLES)), 1):
        student = User.objects.create_user(
            f"student{number}", "", PASSWORD, first_name="Sample", last_name=f"Student {number}"
        )
        courses.roster().enrol(course, student, Role.STUDENT)
        with path.open("rb") as file:
            submissions.append(hand_in.hand_in(student, task, File(file), synthetic=True))
    deadline = time.monotonic() + PATIENCE_SECONDS
    for submission in submissions:
        while not (submission.assessment_id and submission.playback):
            if submission.state in ("failed", "refused") or time.monotonic() > deadline:
                raise SystemExit(f"{submission.file_name} was not analysed: {submission.state}.")
            time.sleep(1)
            submission.refresh_from_db()
    for seconds, text in COMMENTS:
        comments.add_comment(teacher, submissions[0], seconds, text)
    return Paths(
        form=reverse("cies:new_assignment", args=[course.pk]),
        queue=reverse("cies:assignment", args=[task.pk]),
        submission=reverse("cies:submission", args=[submissions[0].pk]),
    )


def signed_in(browser: Browser, address: str, name: str) -> Page:
    page = browser.new_page(base_url=address, color_scheme="light")
    page.goto("/")
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()
    return page


def visit(page: Page, path: str, width: int, height: int) -> None:
    page.set_viewport_size({"width": width, "height": height})
    page.goto(path)
    page.evaluate("font => document.body.style.setProperty('--cies-font', font)", FONT)


def seek(page: Page, seconds: float) -> None:
    video = page.locator("video")
    video.evaluate("(video, seconds) => { video.currentTime = seconds }", seconds)
    expect(video).to_have_js_property("seeking", False, timeout=60_000)


def save(page: Page, name: str) -> None:
    picture = Image.open(BytesIO(page.screenshot()))
    # A palette keeps the file small.
    picture.convert("RGB").quantize(kmeans=1).save(ROOT / f"docs/{name}.png", optimize=True)


def photograph(browser: Browser, address: str, paths: Paths) -> None:
    page = signed_in(browser, address, "teacher")
    visit(page, paths.form, 1000, 900)
    page.get_by_label("Title").fill("Explain an everyday thing")
    page.get_by_label("Instructions").fill("Choose something that you see every day.")
    save(page, "assignment-form")

    visit(page, paths.submission, 1440, 900)
    page.locator("[data-ready]").wait_for()
    for key in ("r", "2", "3", "4", "f"):
        page.keyboard.press(key)
    page.keyboard.type("Your two steps are right. Add the oven, and rehearse until it flows.")
    page.keyboard.press("Escape")
    seek(page, 6)
    expect(page.locator(".filmstrip canvas")).to_have_count(len(SLIDES), timeout=60_000)
    save(page, "desk")

    page.get_by_role("button", name="Save and release").click()
    page.get_by_text("Released to the student").wait_for()
    visit(page, paths.queue, 1200, 720)
    save(page, "queue")

    page = signed_in(browser, address, "student1")
    visit(page, paths.submission, 1200, 900)
    seek(page, 6)
    save(page, "feedback")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with TemporaryDirectory() as name:
        video, data = compose(Path(name)), Path(name) / "site"
        with running_site(data) as address:
            paths = hand_in_and_comment(data, video)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                photograph(browser, address, paths)


if __name__ == "__main__":
    main()
