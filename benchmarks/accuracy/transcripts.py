"""The transcript's errors and cost on real speech.

    python -m benchmarks.accuracy.transcripts DATA [PART...] [--sentences N] [--tuning]

DATA holds `speech/`, `languages/`, `vlogs/` and `lecture/`. Every fifth learner is for tuning, and
is heard only with --tuning. A cost is the transcript's CPU time for each second of recording.
"""

import argparse
import csv
import random
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from whisper_normalizer.basic import BasicTextNormalizer

from grading.features import HeardWord
from grading.languages import join_words
from grading.media.probe import probe
from grading.media.sound import SAMPLE_RATE, read_sound
from grading.speech.disfluencies import mark
from grading.speech.quality.sound import mend_sound
from grading.speech.transcription.transcript import load_recognisers, transcribe
from grading.speech.wording import letters, standard_english

PARTS = ("learners", "talks", "languages", "fluent")
SENTENCES_IN_A_TALK = 8

Row = dict[str, str]


@dataclass(frozen=True)
class Heard:
    words: list[HeardWord]
    speech: np.ndarray
    edges: np.ndarray  # the times at which the files begin, and the last one ends
    cpu_seconds: float

    def of_file(self, index: int) -> list[HeardWord]:
        start, end = self.edges[index : index + 2]
        return [word for word in self.words if start <= (word.start + word.end) / 2 < end]


def hear(files: Iterable[Path], languages: str = "en") -> Heard:
    """The files end to end, as an analysis hears one recording."""
    sounds = [read_sound(file, probe(file)) for file in files]
    sound = np.concatenate(sounds)
    speech, *_ = mend_sound(sound, np.inf)
    start = time.process_time()
    words = transcribe(sound.astype(np.float16), speech, languages).words
    edges = np.cumsum([0, *map(len, sounds)]) / SAMPLE_RATE
    return Heard(words, speech, edges, time.process_time() - start)


def units(text: str, language: str) -> list[str]:
    """Characters for Mandarin, and else words, after Whisper's own normalisers."""
    if language == "zh":
        return list(letters(text))
    return (standard_english if language == "en" else BasicTextNormalizer())(text).split()


def tally(heard: Heard, rows: Sequence[Row]) -> Counter[str]:
    counts = Counter(ms=round(1000 * heard.cpu_seconds), heard_ms=round(1000 * heard.edges[-1]))
    for index, row in enumerate(rows):
        words, language = heard.of_file(index), row.get("language", "en")
        said = units(row["text"], language)
        written = units(join_words(word.word for word in words), language)
        counts.update(said=len(said), errors=Levenshtein.distance(said, written), sentences=1)
        counts["lost"] += not words
        counts["foreign"] += 2 * sum(word.language != language for word in words) > len(words)
    return counts


def report(title: str, tallies: Iterable[Counter[str]]) -> None:
    counts = sum(tallies, Counter[str]())
    print(
        f"{title}: {counts['errors'] / counts['said']:.1%} errors ({counts['errors']} in "
        f"{counts['said']}); of {counts['sentences']} sentences {counts['lost']} lost and "
        f"{counts['foreign']} in the wrong language; cost {counts['ms'] / counts['heard_ms']:.3f}",
        flush=True,
    )


def read_rows(sheet: Path) -> list[Row]:
    with sheet.open(encoding="utf-8") as file:
        return [row | {"file": str(sheet.parent / row["file"])} for row in csv.DictReader(file)]


def score(rows: Sequence[Row], languages: str = "en") -> Counter[str]:
    return tally(hear((Path(row["file"]) for row in rows), languages), rows)


def learners(data: Path, tuning: bool) -> list[Row]:
    rows = read_rows(data / "speech/labels.csv")
    for_tuning = sorted({row["speaker"] for row in rows})[::5]
    return [row for row in rows if (row["speaker"] in for_tuning) == tuning]


def talks(rows: Sequence[Row], count: int) -> list[list[Row]]:
    speakers = [list(own) for _, own in groupby(rows, lambda row: row["speaker"])]
    return [own[:SENTENCES_IN_A_TALK] for own in random.Random(0).sample(speakers, count)]


def report_languages(data: Path) -> None:
    rows = read_rows(data / "languages/transcripts.csv")
    for language in sorted({row["language"] for row in rows}):
        own = [row for row in rows if row["language"] == language]
        report(language, (score([row], language) for row in own))
        if language == "zh":
            report("zh, as one talk", [score(own, "zh")])


def report_fluent(data: Path) -> None:
    """Prints each mark with its neighbours, since these recordings have no list of stumbles."""
    for pattern in ("lecture/*.webm", "vlogs/*.m4a", "languages/en-*.ogg"):
        seconds = cpu_seconds = 0.0
        for file in sorted(data.glob(pattern)):
            heard = hear([file])
            seconds, cpu_seconds = seconds + heard.edges[-1], cpu_seconds + heard.cpu_seconds
            for index, kind in enumerate(mark(heard.words, heard.speech, "en")):
                if kind and kind != "pause":
                    around = heard.words[max(index - 3, 0) : index + 4]
                    print(f"  {file.name}, {kind}: {join_words(word.word for word in around)}")
        print(f"{pattern}: {seconds:.0f} seconds; cost {cpu_seconds / seconds:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--sentences", type=int, default=500)
    parser.add_argument("--talks", type=int, default=12)
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    rows = learners(options.data, options.tuning)
    load_recognisers()
    if "learners" in options.parts:
        chosen = random.Random(0).sample(rows, options.sentences)
        report("Learners' sentences", (score([row]) for row in chosen))
    if "talks" in options.parts:
        report("Learners' talks", map(score, talks(rows, options.talks)))
    if "languages" in options.parts:
        report_languages(options.data)
    if "fluent" in options.parts:
        report_fluent(options.data)


if __name__ == "__main__":
    main()
