from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.tables.cells import number, shown


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (987, "0000000", "0000987"),
        (12345678, "0000", "12345678"),
        (12345, "000\\-0000", "001-2345"),
        (42, '"S"00000', "S00042"),
        (204511, "#,##0", "204511"),
        (204511, "0_);[Red]\\(0\\)", "204511"),
        (202411000123, "General", "202411000123"),
        (202411000123, "0.00E+00", "202411000123"),
        (1.10101199003071e17, "0", "1.10101199003071e+17"),
        (20240002.0, "General", "20240002"),
        (0.1 + 0.2, "General", "0.3"),
        (0.4, "0%", "40%"),
        (0.285, "0%", "29%"),
        (2.5, "0", "3"),
        (-3.456, "0.0#", "-3.46"),
        (3, "0.00_ ", "3.00"),
        (4, '0"分"', "4分"),
        (7, "@", "7"),
        ("007", "0", "007"),
        (True, "General", "TRUE"),
        (datetime(2027, 1, 2), "d/m/yy", "2027-01-02"),
    ],
)
def test_a_workbooks_cell_is_read_as_it_shows(value, number_format, text):
    assert shown(value, number_format) == text


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(-(10**9), 10**9), st.sampled_from(["General", "000.00", "0%", "#,##0.0##"]))
def test_a_format_with_room_for_a_number_keeps_its_value(hundredths, number_format):
    assert number(shown(hundredths / 100, number_format)) == pytest.approx(hundredths / 100)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(), st.text('0#?.,%;"\\_*[]E-', max_size=70))
def test_any_format_gives_a_text(value, number_format):
    assert isinstance(shown(value, number_format), str)
