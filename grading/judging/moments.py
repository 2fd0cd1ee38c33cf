"""The evidence in time: lanes for a timeline, and the stretches worth a look."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from grading import spans
from grading.assessment import MEASURES_BEHIND, Moment, MomentKind, SegmentScore, Timeline
from grading.criteria import Band, Criteria
from grading.features import Features
from grading.features.phrases import SCORES
from grading.judging.measures import has_speech_measures, talk_time, word_times
from grading.messages import joined
from grading.sentences import Template
from grading.speech.disfluencies import long_pauses
from grading.speech.wording import UNSPACED_LANGUAGES

PACE_WINDOW_SECONDS = 15
# Pace swings from sentence to sentence; only a stretch this long is worth a remark.
SHORTEST_PACE_SECONDS = 8
SHORTEST_LOOK_SECONDS = 3
# One talk's pace is remarked on against this, where the teacher has set no band.
USUAL_PACE = Criteria().bands["words_per_minute"]

ADVICE: dict[MomentKind, tuple[Template, ...]] = {
    "long_pause": (Template.LONG_PAUSE, Template.REHEARSE_THE_JOIN),
    "fast": (Template.FAST,),
    "slow": (Template.SLOW,),
    "out_of_view": (Template.OUT_OF_VIEW,),
    "turned_away": (Template.TURNED_AWAY, Template.FACE_THE_CAMERA),
    "eyes_on_script": (Template.EYES_ON_SCRIPT, Template.MOVE_THE_NOTES),
    "gesturing": (Template.GESTURING,),
}


def timeline(
    features: Features, criteria: Criteria, segments: tuple[SegmentScore, ...]
) -> Timeline:
    lanes = {
        "words_per_minute": _lane(_pace(features), 0),
        "presenter_visible": _lane(features.signal("presenter_visible"), 2),
        "facing_camera": _lane(features.signal("facing_camera"), 2),
        **{name: _lane(features.signal(name), 1) for name in SCORES},
    }
    changes = np.flatnonzero(features.signal("slide_change") > 0.5)
    return Timeline(
        speech=() if criteria.hides("speech_share") else _lane(features.signal("speech"), 2),
        segments=segments,
        slide_changes=tuple(changes.astype(float).tolist()),
        **{name: lane for name, lane in lanes.items() if not criteria.hides(name)},
    )


def find_moments(features: Features, criteria: Criteria) -> tuple[Moment, ...]:
    speech = features.speech if has_speech_measures(features) else spans.none()
    pauses = long_pauses(speech, features.lost_in("sound"))
    pace = {"words_per_minute": USUAL_PACE, **criteria.bands, **criteria.advice}["words_per_minute"]
    stretches = {
        "long_pause": pauses,
        **_pace_stretches(features, pace, pauses),
        **_picture_stretches(features),
    }
    moments = [
        Moment(
            kind,
            round(float(start), 2),
            round(min(float(end), features.media.seconds), 2),
            joined(*(each.fill(seconds=round(end - start)) for each in advice)),
        )
        for kind, advice in ADVICE.items()
        if not any(map(criteria.hides, MEASURES_BEHIND[kind]))
        for start, end in stretches.get(kind, ())
    ]
    return tuple(sorted(moments, key=lambda moment: moment.start))


def _pace(features: Features) -> np.ndarray:
    """Words a minute around each second of the talk."""
    if not has_speech_measures(features) or features.language in UNSPACED_LANGUAGES:
        return np.full(features.rows, np.nan)
    talk = spans.cover(talk_time(features), features.rows)
    words = np.histogram(word_times(features), np.arange(features.rows + 1))[0].astype(float)
    said, lasted = uniform_filter1d([words, talk], PACE_WINDOW_SECONDS, mode="constant")
    return np.where(talk > 0, 60 * np.maximum(said, 0) / np.maximum(lasted, 1e-6), np.nan)


def _pace_stretches(features: Features, band: Band, pauses: np.ndarray) -> dict[str, np.ndarray]:
    pace = _pace(features)
    # Near a long pause the pace is low because of the pause, which has its own remark.
    near_pause = uniform_filter1d(spans.cover(pauses, features.rows), PACE_WINDOW_SECONDS) > 0.01
    return {
        "fast": _lasting(pace > (band.high or np.inf), SHORTEST_PACE_SECONDS),
        "slow": _lasting((pace < (band.low or 0)) & ~near_pause, SHORTEST_PACE_SECONDS),
    }


def _picture_stretches(features: Features) -> dict[str, np.ndarray]:
    if any(problem.code == "no_presenter" for problem in features.problems):
        return {}
    on_script = features.signal("eyes_on_script") > 0.5
    flags = {
        "out_of_view": features.signal("presenter_visible") < 0.5,
        "turned_away": (features.signal("facing_camera") < 0.5) & ~on_script,
        "eyes_on_script": on_script,
        "gesturing": features.signal("gesturing") >= 0.5,
    }
    return {kind: _lasting(seconds, SHORTEST_LOOK_SECONDS) for kind, seconds in flags.items()}


def _lasting(flags: np.ndarray, seconds: float) -> np.ndarray:
    return spans.lasting(spans.runs(flags), seconds)


def _lane(values: np.ndarray, digits: int) -> tuple[float | None, ...]:
    return tuple(None if np.isnan(value) else round(value, digits) for value in values.tolist())
