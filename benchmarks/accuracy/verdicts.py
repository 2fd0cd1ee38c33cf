"""What `cies assess` says of fluent speakers and of slide shows, under its default criteria.

The voices, portraits and slides are real, and the shows are composed from them. Needs ffmpeg.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, product
from pathlib import Path

import cv2
import numpy as np
import pypdfium2

WIDTH, HEIGHT = 1280, 720
SLIDE_SECONDS, PAGES = 6, 4
# From a speaker's photo in a corner to one that takes the slide's whole height.
PORTRAIT_HEIGHTS = (240, 480, 720)


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)


def on_screen(page: pypdfium2.PdfPage, dark: bool) -> np.ndarray:
    width, height = page.get_size()
    drawn = page.render(min((WIDTH - 2) / width, (HEIGHT - 2) / height)).to_numpy()[..., :3]
    screen, left = np.zeros((HEIGHT, WIDTH, 3), np.uint8), (WIDTH - drawn.shape[1]) // 2
    screen[: len(drawn), left : left + drawn.shape[1]] = (255 - drawn) * 0.7 + 14 if dark else drawn
    return screen


def end_screen() -> np.ndarray:
    screen = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    cv2.putText(screen, "End of slide show", (560, 24), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (200,) * 3)
    return screen


def slide_shows(data: Path, folder: Path) -> Iterator[Path]:
    """Each deck, light and dark, with a portrait on one of its slides and a black end screen."""
    portraits = cycle(sorted((data / "poses").glob("person0?1??+0+0.jpg")))
    shows = product(sorted((data / "slides").glob("*.pdf")), (False, True))
    for number, (deck, dark) in enumerate(shows):
        document = pypdfium2.PdfDocument(deck)
        slides = [on_screen(document[page], dark) for page in range(PAGES)]
        height = PORTRAIT_HEIGHTS[number % len(PORTRAIT_HEIGHTS)]
        width = height * 4 // 3
        portrait = cv2.resize(np.asarray(cv2.imread(str(next(portraits)))), (width, height))
        slides[number % PAGES][-height:, -width:] = portrait
        for place, slide in enumerate([*slides, end_screen()]):
            cv2.imwrite(str(folder / f"{place}.bmp"), slide)
        ffmpeg(
            *("-framerate", f"1/{SLIDE_SECONDS}", "-i", folder / "%d.bmp"),
            *("-i", data / "lecture/physics.webm", "-map", "0:v", "-map", "1:a"),
            *("-vf", "format=yuv420p,fps=5", "-t", (PAGES + 1) * SLIDE_SECONDS),
            *("-preset", "veryfast", out := folder / f"{deck.stem}{'-dark' * dark}.mp4"),
        )
        yield out


def count(files: list[Path]) -> Counter[str]:
    command = [str(Path(sys.executable).with_name("cies")), "assess", "--json", *map(str, files)]
    counts = Counter(files=len(files))
    for line in subprocess.check_output(command, text=True).splitlines():
        result = json.loads(line)
        codes = sorted({problem["code"] for problem in result["problems"]})
        print(Path(result["file"]).name, result["verdict"], *codes)
        counts.update([result["verdict"], *codes])
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="with lecture/, poses/, slides/ and vlogs/")
    data = parser.parse_args().data
    print("speakers", dict(count(sorted((data / "vlogs").iterdir()))))
    with tempfile.TemporaryDirectory() as folder:
        print("slide shows", dict(count(list(slide_shows(data, Path(folder))))))


if __name__ == "__main__":
    main()
