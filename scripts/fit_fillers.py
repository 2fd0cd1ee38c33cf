"""Make grading/speech/transcription/fillers.safetensors, which tells a filler from a word.

    python -m scripts.fit_fillers DATA

DATA holds `lecture/` and `speech/`, of which only the tuning part is read. The fillers are
synthetic. Ordinary words by the same voices are spliced in too, and whole synthetic talks are
added, so that neither a splice nor a synthetic voice is taken for a filler.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from benchmarks.accuracy.splices import (
    TUNING,
    Clip,
    espeak,
    joined,
    lecture,
    piper,
    speakers,
    splice,
)
from grading import spans
from grading.media.sound import SAMPLE_RATE
from grading.speech.acoustics.activity import find_speech
from grading.speech.acoustics.level import loudness_db, set_level
from grading.speech.acoustics.timbre import timbre
from grading.speech.transcription.decoding import STATES_PER_SECOND, encode
from grading.speech.transcription.fillers import WEIGHTS, describe
from grading.speech.transcription.passages import pack

RECIPE = replace(
    TUNING,
    kinds=(
        *("filler: Piper", "filler: espeak-ng", "word: Piper"),
        *("filler: Piper", "filler: held vowel", "word: espeak-ng"),
    ),
    seconds_between=1.3,
    decoys=("one", "so", "now", "then", "you", "are", "more", "I", "on", "some", "well", "the"),
)
# Among the tuning learners. The last ones are the least fluent, and draw their vowels out most.
LEARNERS = (*range(29), *range(-5, 0))
EPOCHS = 6
WORD_SECONDS = 0.3
SHORTEST_PASSAGE_SECONDS = 10


def talks(data: Path) -> Iterator[Clip]:
    yield lecture(data, tuning=True)
    learners = speakers(data)[::2]
    yield from (joined(data, learners[index]) for index in LEARNERS)
    texts = ([f"{row['text'].lower()}." for row in rows[:7]] for rows in speakers(data)[::-16])
    for name in (*RECIPE.piper_voices, *RECIPE.espeak_voices[:1]):
        said = [
            piper(name, text, 1.1) if name in RECIPE.piper_voices else espeak(name, text)
            for text in next(texts)
        ]
        sound = np.concatenate([np.pad(part, SAMPLE_RATE // 5) for part in said]).astype("f4")
        set_level(sound)
        yield Clip("synthetic", sound)


def examples(clip: Clip, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each window its rows, and for each row the share that is a filler."""
    starts = np.concatenate([np.arange(a, b, WORD_SECONDS) for a, b in find_speech(clip.sound)])
    sound, splices = splice(clip.sound, np.column_stack([starts[:-1], starts[1:]]), RECIPE, rng)
    if rng.random() < 0.3:
        sound += rng.normal(0, 10 ** rng.uniform(-3, -1.9), len(sound))
    set_level(sound)
    fillers = spans.merged((s.start, s.end) for s in splices if s.kind.startswith("filler"))
    truth = spans.cover(fillers, len(sound), SAMPLE_RATE)
    for passage in pack(sound, find_speech(sound)):
        if passage.seconds >= SHORTEST_PASSAGE_SECONDS:
            cut = passage.cut_from(sound)
            rows = describe(encode(sound, passage).states, timbre(cut), loudness_db(cut))
            yield rows, passage.cut_from(truth)[:: SAMPLE_RATE // STATES_PER_SECOND][: len(rows)]


def fit(windows: list[tuple[np.ndarray, np.ndarray]]) -> dict[str, np.ndarray]:
    # Neighbouring rows are nearly the same.
    rows, truth = (np.concatenate(parts)[::2] for parts in zip(*windows, strict=True))
    scaler = StandardScaler().fit(rows)
    network = MLPClassifier((32,), alpha=1.0, batch_size=256, random_state=0)
    scaled = scaler.transform(rows).astype(np.float32)
    for _ in range(EPOCHS):
        network.partial_fit(scaled, truth > 0.5, classes=[False, True])
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    weights = {
        "hidden": hidden,
        "hidden_bias": network.intercepts_[0] - scaler.mean_ @ hidden,
        "output": network.coefs_[1][:, 0],
        "output_bias": network.intercepts_[1],
    }
    return {name: np.ascontiguousarray(values, np.float32) for name, values in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    rng = np.random.default_rng(0)
    windows = [window for clip in talks(parser.parse_args().data) for window in examples(clip, rng)]
    save_file(fit(windows), WEIGHTS)


if __name__ == "__main__":
    main()
