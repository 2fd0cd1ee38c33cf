"""Stretches of time, held as sorted rows of start and end in seconds."""

from collections.abc import Iterable, Sequence

import numpy as np


def merged(spans: Iterable[Sequence[float]], gap: float = 0.0) -> np.ndarray:
    """The same time, with stretches that overlap or lie within `gap` of each other joined."""
    joined: list[list[float]] = []
    for start, end in sorted((span[0], span[1]) for span in spans):
        if joined and start - joined[-1][1] <= gap:
            joined[-1][1] = max(joined[-1][1], end)
        else:
            joined.append([start, end])
    return np.array(joined, dtype=float).reshape(-1, 2)


def gaps(spans: np.ndarray) -> np.ndarray:
    return np.column_stack([spans[:-1, 1], spans[1:, 0]])


def lengths(spans: np.ndarray) -> np.ndarray:
    return spans[:, 1] - spans[:, 0]


def runs(flags: np.ndarray, per_second: float = 1.0) -> np.ndarray:
    """The stretches over which evenly spaced flags are set."""
    edges = np.flatnonzero(np.diff(flags.astype(np.int8), prepend=0, append=0))
    return edges.reshape(-1, 2) / per_second


def time_before(spans: np.ndarray, times: np.ndarray) -> np.ndarray:
    """How much of the stretches lies before each time."""
    if not len(spans):
        return np.zeros(np.shape(times))
    after = np.cumsum(lengths(spans))
    return np.interp(times, spans.ravel(), np.column_stack([after - lengths(spans), after]).ravel())


def cover(spans: np.ndarray, steps: int, per_second: float = 1.0) -> np.ndarray:
    """The share of each step that the stretches cover."""
    return np.diff(time_before(spans, np.arange(steps + 1) / per_second)) * per_second


def none() -> np.ndarray:
    return np.zeros((0, 2))


def whole(seconds: float) -> np.ndarray:
    return np.array([[0.0, seconds]])


def union(*groups: np.ndarray) -> np.ndarray:
    return merged(np.concatenate([none(), *groups]))


def without(spans: np.ndarray, removed: np.ndarray) -> np.ndarray:
    edges = np.unique(np.concatenate([spans, removed]))
    pieces = np.column_stack([edges[:-1], edges[1:]])
    middles = pieces.mean(axis=1)
    return merged(pieces[holds(spans, middles) & ~holds(removed, middles)])


def holds(spans: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Whether each time lies in a stretch."""
    return np.searchsorted(spans.ravel(), times, side="right") % 2 == 1


def flags(spans: np.ndarray, steps: int, per_second: float = 1.0) -> np.ndarray:
    """The steps that mostly lie in the stretches."""
    return cover(spans, steps, per_second) > 0.5


def lasting(spans: np.ndarray, seconds: float) -> np.ndarray:
    return spans[lengths(spans) >= seconds - 1e-9]


def widened(spans: np.ndarray, margin: float, end: float) -> np.ndarray:
    return merged(np.clip(spans + np.array([-margin, margin]), 0, end))


def total(spans: np.ndarray) -> float:
    return float(lengths(spans).sum())
