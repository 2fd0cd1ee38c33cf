"""How often slides change a right transcript, mend a wrong one, or make a talk seem read.

    python -m benchmarks.accuracy.slide_speech ../shared/data

Students' written answers stand for faultless transcripts, each under a slide that holds its
question's reference answer. Learners' recorded sentences are heard under slides with their text.
"""

import argparse
import csv
import json
import re
import tempfile
import wave
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from faster_whisper import decode_audio

import grading
from grading.assessment import Slide
from grading.content.slides.mending import mend
from grading.content.slides.read_aloud import share_read_from
from grading.content.slides.words import terms_of
from grading.features import HeardWord
from grading.languages import HAN

RATE = 16_000
ANSWERS_IN_A_TALK = 5
SETS = ("saf_training", "scientsbank_train", "chinese_ads")


def talks(path: Path) -> Iterator[tuple[list[HeardWord], list[Slide]]]:
    """Answers in a row. The recogniser doubts every word, so that none is safe from mending."""
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    for first in range(0, len(rows), ANSWERS_IN_A_TALK):
        words: list[HeardWord] = []
        slides = []
        for row in rows[first : first + ANSWERS_IN_A_TALK]:
            start = len(words)
            for at, word in enumerate(re.findall(rf"[{HAN}]|[^\s{HAN}]+", row["answer"]), start):
                words.append(HeardWord(word, at / 2, at / 2 + 0.4, confidence=0))
            reference = row.get("reference1") or row["references"][0]
            slides.append(Slide(start / 2, len(words) / 2, reference))
        yield words, slides


def on_text(path: Path) -> None:
    count, shares, changes = 0, [], []
    for words, slides in talks(path):
        count += len(words)
        shares.append(share_read_from(slides, words) or 0)
        changes += [f"{w.heard_as}>{w.word}" for w in mend(words, slides) if w.heard_as]
    print(
        f"{path.stem}: {len(shares)} talks, median read {np.median(shares):.0%},",
        f"under 30% in {np.mean(np.less(shares, 0.3)):.1%}; {len(changes)} of {count} words",
        "changed:",
        *dict.fromkeys(changes),
    )


def on_speech(folder: Path, sentences: int) -> None:
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        adults = [row for row in csv.DictReader(file) if int(row["age"]) >= 18]
    rows = adults[:: len(adults) // sentences][:sentences]
    sounds = [np.pad(decode_audio(str(folder / row["file"])), (0, RATE // 2)) for row in rows]
    edges = np.cumsum([0, *map(len, sounds)]) / RATE
    slides = [Slide(edges[n], edges[n + 1], row["text"].lower()) for n, row in enumerate(rows)]
    with tempfile.TemporaryDirectory() as scratch:
        with wave.open(path := f"{scratch}/talk.wav", "wb") as talk:
            talk.setparams((1, 2, RATE, 0, "NONE", ""))
            talk.writeframes((np.concatenate(sounds).clip(-1, 1) * 32767).astype("<i2").tobytes())
        words = grading.analyse(path, embed=False).words

    def is_right(word: HeardWord) -> bool:
        slide = slides[int(np.searchsorted(edges, (word.start + word.end) / 2)) - 1]
        return set(terms_of(word.word)) <= set(terms_of(slide.text))

    mended = [word for word in mend(words, slides) if word.heard_as]
    print(
        f"learners: {len(words)} words, {sum(not is_right(w) for w in words)} misheard,",
        f"read {share_read_from(slides, words):.0%};",
        f"{sum(map(is_right, mended))} of {len(mended)} mended rightly:",
        *(f"{word.heard_as}>{word.word}" for word in mended),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds content/ and speech/")
    parser.add_argument("--sentences", type=int, default=80, help="to transcribe; 0 for none")
    arguments = parser.parse_args()
    for name in SETS:
        on_text(arguments.data / "content" / f"{name}.jsonl")
    if arguments.sentences:
        on_speech(arguments.data / "speech", arguments.sentences)


if __name__ == "__main__":
    main()
