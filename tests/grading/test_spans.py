import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import spans

stretches = st.lists(st.tuples(st.floats(0, 50), st.floats(0.01, 10)), max_size=12).map(
    lambda found: [(start, start + length) for start, length in found]
)


@settings(derandomize=True)
@given(stretches)
def test_merged_stretches_are_apart_and_their_cover_adds_up_to_their_length(found):
    merged = spans.merged(found)
    assert (spans.lengths(spans.gaps(merged)) > 0).all()
    assert spans.cover(merged, 60).sum() == pytest.approx(spans.lengths(merged).sum())


@settings(derandomize=True)
@given(st.lists(st.booleans(), max_size=40))
def test_runs_cover_exactly_the_flags_that_are_set(flags):
    runs = spans.runs(np.array(flags, bool))
    assert spans.cover(runs, len(flags)).tolist() == flags


@settings(derandomize=True)
@given(stretches, stretches)
def test_what_is_left_and_what_was_removed_make_up_their_union(found, others):
    kept, removed = spans.merged(found), spans.merged(others)
    left = spans.without(kept, removed)
    together = spans.total(spans.union(kept, removed))
    assert spans.total(left) + spans.total(removed) == pytest.approx(together)
