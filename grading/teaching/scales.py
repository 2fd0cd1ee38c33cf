"""The range that each column's ratings may take, where nobody has stated it."""

import numpy as np

# Narrowest first.
USUAL_SCALES = ((0.1, 1), (0, 1), (1, 5), (0, 5), (1, 7), (1, 10), (0, 10), (0, 100))
MAX_STRAYS_IN_A_COLUMN = 0.1  # as shares of the cells
MAX_STRAYS_IN_ALL = 0.01
# A measured column that passes a scale's end by under this share of it is not on that scale.
SPILL = 0.1
MAX_VALUES_OF_A_RATING = 20
LEEWAY = 2  # in widths of the scale


def find_scales(table: np.ndarray) -> np.ndarray:
    """Each column's lowest and highest allowed value. A few strays may lie outside them.

    Columns on no usual scale may pass the range seen by half its width on either side.
    """
    least, most = np.nanmin(table, axis=0), np.nanmax(table, axis=0)
    room = np.maximum((most - least) / 2, most == least)
    scales = np.column_stack([least - room, most + room])
    left = np.arange(table.shape[1])
    while len(left) and (shared := _shared_scale(table[:, left])):
        scale, on_it = shared
        scales[left[on_it]] = scale
        left = left[~on_it]
    return scales


def with_leeway(scales: np.ndarray) -> np.ndarray:
    """What a new row may hold. Only columns that share a scale show that it has firm ends.

    One that stands apart, such as the size of a class, may well pass all that was seen.
    """
    _, kind, columns = np.unique(scales, axis=0, return_inverse=True, return_counts=True)
    apart = (columns[kind] == 1) & (len(scales) > 1)
    return scales + apart[:, None] * np.diff(scales) * (-LEEWAY, LEEWAY)


def outside(table: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """A missing rating is not."""
    return (table < scales[:, 0]) | (table > scales[:, 1])


def describe_stray(row: int, column: str, value: float, scale: np.ndarray) -> str:
    low, high = scale
    return f"Row {row}, column {column}: {value:.10g} is outside the scale of {low:g} to {high:g}."


def _shared_scale(table: np.ndarray) -> tuple[tuple[float, float], np.ndarray] | None:
    """The narrowest scale that most columns are on, and which those are."""
    measured = np.array([len(np.unique(column)) > MAX_VALUES_OF_A_RATING for column in table.T])
    for low, high in USUAL_SCALES:
        beyond = np.maximum(low - table, table - high) / (high - low)
        spills = measured & ((beyond > 0) & (beyond < SPILL)).any(axis=0)
        strays = (beyond > 0).sum(axis=0)
        on_it = (strays <= max(1, MAX_STRAYS_IN_A_COLUMN * len(table))) & ~spills
        few = max(1, MAX_STRAYS_IN_ALL * len(table) * on_it.sum())
        if on_it.mean() > 0.5 and strays[on_it].sum() <= few:
            return (low, high), on_it
    return None
