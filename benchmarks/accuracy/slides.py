"""How much of real decks is read at Zoom's size and bit rate, and at what cost.

    python -m benchmarks.accuracy.slides ../shared/data

Each deck is composed into a synthetic 720p video, with a real face in an inset. A deck's text
layer is the truth. Its words are runs of two or more letters or figures, and Chinese characters.
"""

import argparse
import tempfile
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

import av
import pypdfium2
from PIL import Image

import grading
from grading import blocks
from grading.content.slides.reader import Reader
from grading.content.slides.stills import Still
from grading.content.slides.words import is_han, terms_of

SIZE, INSET = (1280, 720), (160, 128)
SECONDS_A_SLIDE, FRAMES_A_SECOND = 3, 5
# The slide has the picture but for a strip on the right, as in Zoom's side-by-side view.
SLIDE_WIDTH = SIZE[0] - INSET[0]


def compose(pages: list[pypdfium2.PdfPage], face: Path, path: Path, kilobits: int) -> None:
    with av.open(face) as clip:
        faces = cycle([frame.to_image().resize(INSET) for frame in clip.decode(video=0)][::5])
    with av.open(path, "w") as video:
        rate = {"b": f"{kilobits}k", "maxrate": f"{kilobits}k", "bufsize": f"{2 * kilobits}k"}
        stream = video.add_stream("libx264", FRAMES_A_SECOND, {"preset": "veryfast", **rate})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = SIZE
        for page in pages:
            width, height = page.get_size()
            slide = page.render(scale=min(SLIDE_WIDTH / width, SIZE[1] / height)).to_pil()
            screen = Image.new("RGB", SIZE)
            screen.paste(slide, ((SLIDE_WIDTH - slide.width) // 2, (SIZE[1] - slide.height) // 2))
            for _ in range(SECONDS_A_SLIDE * FRAMES_A_SECOND):
                screen.paste(next(faces), (SLIDE_WIDTH, 0))
                video.mux(stream.encode(av.VideoFrame.from_image(screen)))
        video.mux(stream.encode())


def watch(path: Path) -> tuple[grading.Features, float]:
    """The picture's features, and the CPU seconds that went into reading."""
    add, spent = Reader.add, []

    def timed(reader: Reader, still: Still) -> None:
        start = time.process_time()
        add(reader, still)
        spent.append(time.process_time() - start)

    Reader.add = timed  # type: ignore[method-assign, assignment]
    try:
        plan = blocks.plan(path, embed=False, channels=["picture"], block_seconds=float("inf"))
        return blocks.gather(plan, [blocks.analyse_block(path, plan, 0)]), sum(spent)
    finally:
        Reader.add = add  # type: ignore[method-assign]


def words_of(text: str) -> Counter[str]:
    return Counter(term for term in terms_of(text) if len(term) > 1 or is_han(term))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds slides/ and faces/")
    parser.add_argument("--kilobits", type=int, default=150, help="a second")
    parser.add_argument("--every", type=int, default=1, help="take one page in so many")
    parser.add_argument("--keep", type=Path, help="a folder for the videos")
    arguments = parser.parse_args()
    grading.prepare(embed=False, channels=["picture"])
    face = sorted((arguments.data / "faces").glob("*.mpg"))[0]
    print("deck, pages, slides found, words, share read, CPU seconds a page")
    total: Counter[str] = Counter()
    for deck in sorted((arguments.data / "slides").glob("*.pdf")):
        pages = list(pypdfium2.PdfDocument(deck))[:: arguments.every]
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(arguments.keep or scratch, f"{deck.stem}.mp4")
            compose(pages, face, path, arguments.kilobits)
            features, seconds = watch(path)
        row = Counter(pages=len(pages), slides=len(features.slides), ms=round(1000 * seconds))
        for number, page in enumerate(pages):
            middle = (number + 0.5) * SECONDS_A_SLIDE
            shown = " ".join(s.text for s in features.slides if s.start <= middle < s.end)
            truth = words_of(page.get_textpage().get_text_range())
            row.update(words=truth.total(), read=(truth & words_of(shown)).total())
        total.update(row)
        _print(deck.stem, row)
    _print("all", total)


def _print(name: str, row: Counter[str]) -> None:
    share, seconds = row["read"] / row["words"], row["ms"] / 1000 / row["pages"]
    print(f"{name}, {row['pages']}, {row['slides']}, {row['words']}, {share:.1%}, {seconds:.2f}")


if __name__ == "__main__":
    main()
