from hypothesis import given, settings
from hypothesis import strategies as st

from grading.vision.detection.search import tiles
from grading.vision.framing import frame_presenter
from grading.vision.geometry import Box

quick = settings(derandomize=True, max_examples=100, deadline=None)
places, lengths = st.integers(-200, 2000), st.integers(16, 4000)
squares = st.builds(Box.square, places, places, lengths)
panels = st.builds(Box, places, places, lengths, lengths)


@quick
@given(squares, panels, st.none() | squares)
def test_the_crop_is_a_square_inside_the_panel(face, panel, before):
    crop = frame_presenter(face, panel, before)
    assert crop.width == crop.height > 0
    assert panel.x - 1e-6 <= crop.x < crop.right <= panel.right + 1e-6
    assert panel.y - 1e-6 <= crop.y < crop.bottom <= panel.bottom + 1e-6


@quick
@given(st.floats(-0.15, 0.15), st.floats(-0.15, 0.15), st.floats(0.9, 1.1))
def test_the_crop_holds_still_while_the_head_only_wavers(across, down, growth):
    panel = Box(0, 0, 1280, 720)
    before = frame_presenter(Box.square(600, 300, 100), panel, None)
    face = Box.square(600 + 100 * across, 300 + 100 * down, 100 * growth)
    assert frame_presenter(face, panel, before) == before


@quick
@given(lengths, lengths, st.floats(0, 0.999), st.floats(0, 0.999))
def test_a_few_tiles_cover_any_picture(width, height, across, down):
    squares = tiles(Box(0, 0, width, height))
    assert len(squares) <= 9
    assert any(tile.contains((across * width, down * height)) for tile in squares)
