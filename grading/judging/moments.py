"""The evidence in time: lanes for a timeline, and the stretches worth a look."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from grading import spans
from grading.assessment import Moment, MomentKind, SegmentScore, Timeline, measures_behind
from grading.criteria import Criteria
from grading.features import Features
from grading.features.phrases import SCORES
from grading.judging.measures import has_speech_measures
from grading.judging.pace import find_paces
from grading.messages import joined
from grading.sentences import Template
from grading.speech.disfluencies import long_pauses

PACE_WINDOW_SECONDS = 15
# Pace swings from sentence to sentence; only a stretch this long is worth a remark.
SHORTEST_PACE_SECONDS = 8
SHORTEST_LOOK_SECONDS = 3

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
        **{name: _lane(pace, 0) for name, pace in _paces(features).items()},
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
    stretches = {
        "long_pause": pauses,
        **_pace_stretches(features, criteria, pauses),
        **_picture_stretches(features),
    }
    moments = [
        Moment(
            kind,
            round(float(start), 2),
            round(min(float(end), features.media.seconds), 2),
            joined(*(each.fill(seconds=_length(start, end, features)) for each in advice)),
        )
        for kind, advice in ADVICE.items()
        if not any(map(criteria.hides, measures_behind(kind, features.language)))
        for start, end in stretches.get(kind, ())
    ]
    return tuple(sorted(moments, key=lambda moment: moment.start))


def _length(start: float, end: float, features: Features) -> int:
    """The last row may run past the recording, whose length a player rounds down."""
    seconds = features.media.seconds
    return min(round(min(end, seconds) - start), int(seconds))


def _paces(features: Features) -> dict[str, np.ndarray]:
    """Words or characters a minute around each second that is spoken in them."""
    lanes = {"words_per_minute": np.full(features.rows, np.nan)}
    for name, pace in find_paces(features).items() if has_speech_measures(features) else ():
        talk = spans.cover(pace.stretches, features.rows)
        counts = np.histogram(pace.times, np.arange(features.rows + 1))[0].astype(float)
        said, lasted = uniform_filter1d([counts, talk], PACE_WINDOW_SECONDS, mode="constant")
        lanes[name] = np.where(talk > 0, 60 * said.clip(0) / lasted.clip(1e-6), np.nan)
    return lanes


def _pace_stretches(
    features: Features, criteria: Criteria, pauses: np.ndarray
) -> dict[str, np.ndarray]:
    fast, slow = np.zeros((2, features.rows), bool)
    for name, pace in _paces(features).items():
        if criteria.hides(name):
            continue
        band = criteria.advised_pace(name)
        fast |= pace > (band.high or np.inf)
        slow |= pace < (band.low or 0)
    # Near a long pause the pace is low because of the pause, which has its own remark.
    near_pause = uniform_filter1d(spans.cover(pauses, features.rows), PACE_WINDOW_SECONDS) > 0.01
    return {
        "fast": _lasting(fast, SHORTEST_PACE_SECONDS),
        "slow": _lasting(slow & ~near_pause, SHORTEST_PACE_SECONDS),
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
