"""How many pauses, fillers and repeats are marked when they are spliced into real speech.

    python -m benchmarks.accuracy.disfluencies DATA [--learners N]

DATA holds `lecture/` and `speech/`, of which only the test part is read. The splices are
synthetic. A mark is right if it is of the splice's kind and at its time; a mark on one of the
speaker's own stumbles counts as wrong, except on a long pause that was there before.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from benchmarks.accuracy.splices import (
    KINDS,
    Clip,
    Recipe,
    Splice,
    joined,
    lecture,
    speakers,
    splice,
)
from grading.features import HeardWord
from grading.media.sound import SAMPLE_RATE
from grading.speech.acoustics.activity import find_speech
from grading.speech.acoustics.level import set_level
from grading.speech.disfluencies import mark
from grading.speech.reading import compare
from grading.speech.transcription.transcript import transcribe

TOLERANCE_SECONDS = 0.3
# Room tone spliced in beside a breath makes one pause with it.
PAUSE_TOLERANCE_SECONDS = 2.0


def hear(sound: np.ndarray) -> tuple[Sequence[HeardWord], list[Splice]]:
    """The words, and each run of words with one mark."""
    set_level(sound)
    speech = find_speech(sound)
    words = transcribe(sound, speech).words
    marks = []
    pairs = zip(words, mark(words, speech, "en"), strict=True)
    for kind, group in groupby(pairs, lambda pair: pair[1]):
        run = [word for word, _ in group]
        if kind:
            marks.append(Splice(kind, run[0].start, run[-1].end))
    return words, marks


def matches(found: Splice, truth: Splice) -> bool:
    slack = PAUSE_TOLERANCE_SECONDS if found.kind == "pause" else TOLERANCE_SECONDS
    near = found.end > truth.start - TOLERANCE_SECONDS and found.start < truth.end + slack
    return near and truth.kind.startswith(found.kind)


def tally(clip: Clip, seed: int) -> Counter[str]:
    rng = np.random.default_rng(seed)
    words, own = hear(clip.sound)
    sound, splices = splice(clip.sound, np.array([(w.start, w.end) for w in words]), Recipe(), rng)
    _, marks = hear(sound)
    counts = Counter(f"untouched: {found.kind} marks" for found in own)
    counts["untouched: seconds"] = round(len(clip.sound) / SAMPLE_RATE)
    if clip.text:
        counts.update(f"untouched: words {word.status}" for word in compare(clip.text, words))
    for truth in splices:
        counts[truth.kind] += 1
        counts[f"{truth.kind}, marked"] += any(matches(found, truth) for found in marks)
    for found in marks:
        right = any(matches(found, truth) for truth in splices)
        added = max((s.delay for s in splices if s.start < found.start), default=0)
        before = Splice(found.kind, found.start - added, found.end - added)
        if right or not any(o.kind == "pause" and matches(o, before) for o in own):
            counts[found.kind] += 1
            counts[f"{found.kind}, right"] += right
    return counts


def report(title: str, counts: Counter[str]) -> None:
    print(title)
    for names, outcome in ((KINDS, "marked"), (("pause", "filler", "repeat", "restart"), "right")):
        rows = {name: (counts[f"{name}, {outcome}"], counts[name]) for name in names}
        rows["all"] = sum(good for good, _ in rows.values()), sum(counts[name] for name in names)
        for name, (good, total) in rows.items():
            print(f"  {name:32}{good:4} of {total:3} {outcome}")
    for name in sorted(name for name in counts if name.startswith("untouched")):
        print(f"  {name:32}{counts[name]:4}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--learners", type=int, default=11)
    options = parser.parse_args()
    report("Lecture", tally(lecture(options.data, tuning=False), seed=0))
    unseen = speakers(options.data)[1::2]
    chosen = np.linspace(0, len(unseen) - 1, options.learners).astype(int)
    tallies = (tally(joined(options.data, unseen[index]), seed=index) for index in chosen)
    report("Learners", sum(tallies, Counter()))


if __name__ == "__main__":
    main()
