"""Make docs/desk.png, the review page of a sample, from a running `cies demo`.

Needs Playwright and Chromium. Wait until the demo has analysed its samples.
"""

import argparse
import shutil
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

DESK = Path(__file__).resolve().parents[1] / "docs/desk.png"
WAY_TO_THE_SAMPLE = ("Sample course on criteria", "Explain an everyday thing", "Sample Student 02")
SPINNER_FADES_MS = 3000


def photograph(url: str) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 880}, color_scheme="light")
        page.goto(url)
        page.get_by_role("button", name="Enter as teacher").click()
        for name in WAY_TO_THE_SAMPLE:
            page.get_by_role("link", name=name).click()
        page.locator("[data-verdict]").wait_for()
        page.wait_for_load_state("networkidle")
        page.wait_for_timeout(SPINNER_FADES_MS)
        return page.screenshot()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="the address that the demo printed")
    picture = Image.open(BytesIO(photograph(parser.parse_args().url)))
    # A palette keeps the file small.
    picture.convert("RGB").quantize(kmeans=1).save(DESK, optimize=True)


if __name__ == "__main__":
    main()
