"""Synthetic features, for tests of judging and training that need no recording."""

import numpy as np

from grading import Example, Features
from grading.assessment import Media, Problem
from grading.features import HeardWord, rows_of


def features(seconds=60.0, speech=None, words_per_minute=130, text="word", problems=(), **fields):
    """Words come evenly over the speech, at that pace over the talk as a whole."""
    speech = np.array(speech or [(0.0, seconds)], float)
    count = round(words_per_minute * (speech[-1, 1] - speech[0, 0]) / 60)
    spoken = np.concatenate([np.arange(start, end - 0.05, 0.05) for start, end in speech])
    starts = spoken[np.linspace(0, len(spoken) - 1, count).astype(int)].tolist()
    texts = text.split()
    defaults = {
        "media": Media(seconds, 640, 360, True, True),
        "problems": tuple(Problem(code, 0, seconds, f"About {code}.") for code in problems),
        "profile": "default",
        "language": "en",
        "words": tuple(
            HeardWord(texts[index % len(texts)], start, start + 0.05, 0.9)
            for index, start in enumerate(starts)
        ),
        "presenter_region": None,
        "speech": speech,
        "pitch": np.sin(np.arange(int(seconds * 100), dtype=np.float32) / 30) * 4,
        "signals": {"presenter_visible": np.ones(rows_of(seconds), np.float32)},
        "embeddings": {},
    }
    return Features(**defaults | fields)


def student(random, facing, fluent, seconds=16, **fields):
    def around(mean, spread):
        return random.normal(random.normal(mean, spread / 2), spread, seconds).astype(np.float32)

    def embedding(width):
        person = random.normal(size=width)
        return (person + 0.3 * random.normal(size=(seconds, width))).astype(np.float16)

    signals = {
        "facing_camera": around(0.85 if facing else 0.15, 0.2).clip(0, 1),
        "hesitation": around(0.05 if fluent else 0.3, 0.08),
        "pitch_spread": around(2, 1),
    }
    embeddings = {"picture": embedding(64), "sound": embedding(16)}
    return features(seconds, **{"signals": signals, "embeddings": embeddings} | fields)


def graded_class(size, seed):
    """Qualified takes both facing the camera and fluent speech."""
    random = np.random.default_rng(seed)
    kinds = [(True, True), (True, False), (True, True), (False, True)] * size
    return [
        Example(student(random, facing, fluent), f"student {index}", facing and fluent)
        for index, (facing, fluent) in enumerate(kinds[:size])
    ]
