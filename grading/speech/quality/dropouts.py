"""Tells sound that was lost from sound that a noise gate or a mute button held back."""

import numpy as np

from grading import spans
from grading.speech.acoustics.level import SILENCE_DB, STEPS_PER_SECOND, speech_level_db

HOLE_DEPTH_DB = 55.0  # below the voice, where no room is that quiet
SHORTEST_HOLE_SECONDS = 0.05
# A hole cuts a word if the steps before it come this near to the voice's level.
CUT_DEPTH_DB, CUT_STEPS = 12.0, 5
# A longer silence between words is taken for a pause behind a gate.
LONGEST_DROPOUT_SECONDS = 3.5
FEWEST_HOLES, SERIES_GAP_SECONDS = 3, 10.0
MIN_CUT_SHARE = 0.15  # of a series
# Hard gates and synthetic voices stop short too, but leave no room tone between the words.
MIN_ROOM_TONE_SHARE, MIN_GATED_CUT_SHARE = 0.1, 0.75

MICROPHONE_OFF_SECONDS = 6.0
GATE_HOLE_SECONDS, FEWEST_GATE_HOLES = 0.3, 3


def find_dropouts(loudness: np.ndarray, speech: np.ndarray) -> np.ndarray:
    """Short holes that come in a series and cut words off."""
    holes = _holes(loudness)
    live = spans.without(spans.whole(len(loudness) / STEPS_PER_SECOND), holes)
    gated = spans.total(spans.without(live, speech)) < MIN_ROOM_TONE_SHARE * spans.total(live)
    least_cut_share = MIN_GATED_CUT_SHARE if gated else MIN_CUT_SHARE
    holes = holes[(holes[:, 0] > 0) & (spans.lengths(holes) <= LONGEST_DROPOUT_SECONDS)]
    starts = np.round(holes[:, 0] * STEPS_PER_SECOND).astype(int)
    before = loudness[np.maximum(starts[:, None] - np.arange(1, CUT_STEPS + 1), 0)]
    cuts = before.max(axis=1) > speech_level_db(loudness) - CUT_DEPTH_DB
    dropouts = []
    for start, end in spans.merged(holes, SERIES_GAP_SECONDS):
        series = (holes[:, 0] >= start) & (holes[:, 1] <= end)
        if series.sum() >= FEWEST_HOLES and cuts[series].mean() >= least_cut_share:
            dropouts.append(holes[series])
    return spans.union(*dropouts)


def find_microphone_off(loudness: np.ndarray) -> np.ndarray:
    """Long dead stretches. Behind a gate, which shuts in each pause, only those at either end."""
    holes = _holes(loudness)
    at_an_end = (holes[:, 0] == 0) | (holes[:, 1] == len(loudness) / STEPS_PER_SECOND)
    inner = spans.lengths(spans.lasting(holes[~at_an_end], GATE_HOLE_SECONDS))
    gated = (inner < MICROPHONE_OFF_SECONDS).sum() >= FEWEST_GATE_HOLES
    return spans.lasting(holes[at_an_end] if gated else holes, MICROPHONE_OFF_SECONDS)


def _holes(loudness: np.ndarray) -> np.ndarray:
    dead = loudness <= max(speech_level_db(loudness) - HOLE_DEPTH_DB, SILENCE_DB + 1)
    return spans.lasting(spans.runs(dead, STEPS_PER_SECOND), SHORTEST_HOLE_SECONDS)
