"""Synthetic features, for tests of judging and training that need no recording."""

from functools import cache

import numpy as np

from grading import Example, Features, fit
from grading.assessment import Media, Problem
from grading.features import HeardWord, rows_of
from grading.versions import current_parts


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
        "made_by": current_parts(),
    }
    return Features(**defaults | fields)


def student(random, facing, fluent, seconds=16, **fields):
    """`facing` and `fluent` go from 0 to 1."""

    def around(mean, spread):
        return random.normal(random.normal(mean, spread / 2), spread, seconds).astype(np.float32)

    def embedding(width):
        person = random.normal(size=width)
        return (person + 0.3 * random.normal(size=(seconds, width))).astype(np.float16)

    signals = {
        "facing_camera": around(0.15 + 0.7 * facing, 0.2).clip(0, 1),
        "hesitation": around(0.3 - 0.25 * fluent, 0.08),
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


@cache
def class_model():
    """Trained once for all of the tests that only read it."""
    return fit(graded_class(40, seed=0))


def class_on_a_scale(size, seed):
    """Five levels, passed from 2, add up facing and fluency. The row `luck` is drawn by lot."""
    random, examples = np.random.default_rng(seed), []
    for index in range(size):
        facing, fluent = index % 3, index // 3 % 3
        levels = {"scale": (facing + fluent, 5), "eyes": (facing, 3)}
        levels["luck"] = (int(random.integers(3)), 3)
        talk = student(random, facing / 2, fluent / 2)
        examples.append(Example(talk, f"student {index}", facing + fluent >= 2, levels))
    return examples
