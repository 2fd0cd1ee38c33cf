import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import spans
from grading.speech.transcription.passages import pack

SOUND = np.random.default_rng(0).normal(0, 0.1, 16_000 * 300).astype(np.float32)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.floats(0.2, 5), st.floats(0.2, 45)), min_size=1, max_size=5))
def test_all_speech_is_packed_once_into_windows_and_words_land_back_on_it(steps):
    speech = np.cumsum(steps).reshape(-1, 2)
    passages = pack(SOUND, speech)
    packed = np.concatenate([passage.stretches for passage in passages])
    assert (spans.lengths(spans.gaps(packed)) >= 0).all()
    covered = np.diff(spans.time_before(packed, speech))[:, 0]
    assert covered == pytest.approx(spans.lengths(speech))
    for passage in passages:
        assert len(passage.cut_from(SOUND)) <= 30 * 16_000
        for at in np.linspace(0, passage.seconds, 7):
            start, end = passage.place(at, at + 0.3)
            assert any(a - 1e-6 <= start < end <= b + 1e-6 for a, b in passage.stretches)
