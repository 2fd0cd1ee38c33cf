"""The part of an assessment that a student may see: what the recording holds, never a verdict."""

from collections.abc import Mapping, Set
from typing import Any

from grading.assessment import MEASURES_BEHIND
from grading.criteria import MEASURES, Criteria

MEASURE_OF_DISFLUENCY = {
    "pause": "long_pauses_per_minute",
    "filler": "fillers_per_minute",
    "repeat": "fluency",
    "restart": "fluency",
}
MEASURE_OF_LANE = {"speech": "speech_share"}


def left_out(criteria: Criteria) -> frozenset[str]:
    """The measures that the teacher has switched off, for everyone or for this student."""
    return frozenset(filter(criteria.hides, (*MEASURES, "key_term")))


def evidence_in(result: Mapping[str, Any], hidden: Set[str]) -> dict[str, Any]:
    def shown(values: Mapping[str, float | None]) -> dict[str, float | None]:
        return {name: None if name in hidden else value for name, value in values.items()}

    lanes: dict[str, Any] = {
        name: [] if MEASURE_OF_LANE.get(name, name) in hidden else lane
        for name, lane in result["timeline"].items()
    }
    return {
        **{name: result[name] for name in ("media", "problems", "oral_trained")},
        "measures": shown(result["measures"]),
        "oral": shown(result["oral"]),
        "moments": [
            moment
            for moment in result["moments"]
            if hidden.isdisjoint(MEASURES_BEHIND[moment["kind"]])
        ],
        "transcript": [
            {**word, "disfluency": None}
            if MEASURE_OF_DISFLUENCY.get(word["disfluency"]) in hidden
            else word
            for word in result["transcript"]
        ],
        "reading": [] if "text_read" in hidden else result["reading"],
        # The model's score belongs to the verdict.
        "timeline": {**lanes, "segments": []},
    }
