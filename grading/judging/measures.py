"""The figures that sum a recording up, from its stored features."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import TypeVar

import numpy as np

from grading import spans
from grading.assessment import Measures, OralScores, ReadWord
from grading.content.slides.read_aloud import share_read_from
from grading.criteria import Criteria
from grading.features import Features
from grading.features.phrases import LONGEST_PAUSE_SECONDS
from grading.features.reliability import is_usable
from grading.judging.pace import find_paces, talk_time
from grading.oral.summary import oral_scores
from grading.speech.disfluencies import FILLERS, find_fillers, long_pauses
from grading.speech.language_shares import language_shares

# A silence up to this long is part of speaking: a breath, or the end of a sentence.
BREATH_SECONDS = 0.5
MIN_VOICED_STEPS = 30

Figures = TypeVar("Figures", Measures, OralScores)


def measure(features: Features, reading: Sequence[ReadWord] = ()) -> Measures:
    heard = _speech_measures(features) | {"text_read": _share_read(reading)}
    if not is_usable(features, "picture"):
        return Measures(**heard)
    visible = features.signal("presenter_visible")
    return Measures(
        **heard,
        presenter_visible=_share(visible, np.ones_like(visible)),
        facing_camera=_share(features.signal("facing_camera"), visible),
        eyes_on_script=_share(features.signal("eyes_on_script"), visible),
        gesturing=_share(features.signal("gesturing"), visible),
    )


def measure_oral(features: Features) -> OralScores:
    # A pause in another language costs the English nothing.
    others = ((word.start, word.end) for word in features.words if word.language not in ("", "en"))
    speech = spans.union(features.speech, spans.merged(others, LONGEST_PAUSE_SECONDS))
    return oral_scores(features.phrases, speech, features.lost_in("sound"))


def shares(features: Features) -> dict[str, float]:
    """Each language's share of the speech, the largest first."""
    named = (w if w.language else replace(w, language=features.language) for w in features.words)
    rounded = ((code, round(share, 2)) for code, share in language_shares(named).items())
    return {code: share for code, share in rounded if share}


def as_shown(figures: Figures, criteria: Criteria) -> Figures:
    hidden = {field.name: None for field in fields(figures) if criteria.hides(field.name)}
    return replace(figures, **hidden)


def word_times(features: Features, fillers: bool = False) -> np.ndarray:
    """The middle of each word, or else of each filler, where the sound is not lost."""
    found = zip(features.words, find_fillers(features.words, features.language), strict=True)
    # A filler of two characters, as 那个, counts once.
    words = [
        w for w, is_filler in found if is_filler == fillers and not (fillers and w.word == "那")
    ]
    middles = np.array([(word.start + word.end) / 2 for word in words])
    return middles[~spans.holds(features.lost_in("sound"), middles)]


def has_speech_measures(features: Features) -> bool:
    return len(word_times(features)) > 0 and is_usable(features, "sound")


def _speech_measures(features: Features) -> dict[str, float | None]:
    minutes = spans.total(talk_time(features)) / 60
    if not minutes or not has_speech_measures(features):
        return {}
    lost = features.lost_in("sound")
    speaking = spans.total(spans.without(spans.merged(features.speech, BREATH_SECONDS), lost))
    fillers = round(len(word_times(features, fillers=True)) / minutes, 1)
    return {
        "fillers_per_minute": fillers if features.language in FILLERS else None,
        **{name: pace.per_minute for name, pace in find_paces(features).items()},
        "long_pauses_per_minute": round(len(long_pauses(features.speech, lost)) / minutes, 1),
        "speech_share": round(min(speaking / (features.media.seconds - spans.total(lost)), 1.0), 2),
        "read_from_slides": share_read_from(features.slides, features.words),
        "pitch_range_semitones": _pitch_range(features.pitch),
    }


def _share_read(reading: Sequence[ReadWord]) -> float | None:
    kept = [word.status == "kept" for word in reading if word.written]
    return round(sum(kept) / len(kept), 2) if kept else None


def _pitch_range(pitch: np.ndarray) -> float | None:
    voiced = pitch[~np.isnan(pitch)]
    if len(voiced) < MIN_VOICED_STEPS:
        return None
    low, high = np.percentile(voiced, [5, 95])
    return round(float(high - low), 1)


def _share(values: np.ndarray, weights: np.ndarray) -> float | None:
    known = ~np.isnan(values) & (weights > 0)
    if not known.any():
        return None
    return round(float(np.average(values[known], weights=weights[known])), 2)
