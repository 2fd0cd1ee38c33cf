"""A recording cut down to what a model reads, so that thousands fit in memory."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from grading.criteria import Criteria
from grading.features import Features
from grading.features.provenance import MadeBy
from grading.findings import Finding
from grading.network.columns import EMBEDDING_WIDTHS, INPUTS, WORDING, Columns
from grading.network.content import Content

SEGMENT_SECONDS = 8
DIGEST_COLUMNS = Columns(INPUTS)
# To turn left is as much as to turn right.
UNSIGNED_SIGNALS = frozenset({"yaw"})


@dataclass(frozen=True, eq=False)
class Digest:
    """`segments` go by segment, second and column. What is unmeasured or removed is NaN."""

    segments: np.ndarray
    starts: np.ndarray
    seconds: float
    language: str
    made_by: MadeBy
    columns: Columns
    removed: frozenset[str]
    content: Content

    @classmethod
    def of(
        cls,
        features: Features,
        task: Criteria,
        findings: Sequence[Finding],
        removed: frozenset[str],
        columns: Columns = DIGEST_COLUMNS,
        most_segments: int | None = None,
    ) -> Self:
        starts = _segment_starts(features.rows, most_segments)
        rows = (starts[:, None] + np.arange(SEGMENT_SECONDS)).ravel()
        content = Content.of(features, task, findings)
        parts = [_values(features, content, name, rows) for name in columns.inputs]
        segments = np.hstack(parts).astype(np.float16).reshape(len(starts), SEGMENT_SECONDS, -1)
        about = features.media.seconds, features.language, features.made_by
        return cls(segments, starts, *about, columns, removed, content).without(removed)

    def without(self, names: Collection[str]) -> Self:
        gone = self.columns.among(names) | ~np.isfinite(self.segments)
        segments, content = np.where(gone, np.float16(np.nan), self.segments), self.content
        if WORDING in names:
            content = replace(content, wording=np.full_like(content.wording, np.nan), chances={})
        return replace(self, segments=segments, content=content)

    @property
    def rows(self) -> np.ndarray:
        return self.segments.reshape(-1, len(self.columns))

    @cached_property
    def means(self) -> np.ndarray:
        return known_mean(self.rows.astype(np.float32))


def known_mean(rows: np.ndarray) -> np.ndarray:
    """Each column's mean without its NaNs. Unlike `nanmean`, silent where all are NaN."""
    unknown = np.isnan(rows)
    with np.errstate(invalid="ignore"):
        return np.where(unknown, 0, rows).sum(0) / (~unknown).sum(0, dtype=rows.dtype)


def _values(features: Features, content: Content, name: str, rows: np.ndarray) -> np.ndarray:
    if name in content.signals:
        return np.full((len(rows), 1), content.signals[name])
    if name in EMBEDDING_WIDTHS:
        missing = np.full((features.rows, 1), np.nan)
        return _sketch(features.embeddings.get(name, missing)[rows], EMBEDDING_WIDTHS[name])
    values = features.signal(name)[rows, None]
    return np.abs(values) if name in UNSIGNED_SIGNALS else values


def _segment_starts(rows: int, most: int | None) -> np.ndarray:
    """Equal segments that cover the recording, or else the most that are allowed, spread evenly."""
    count = math.ceil(rows / SEGMENT_SECONDS)
    return np.linspace(0, rows - SEGMENT_SECONDS, min(count, most or count)).round().astype(int)


def _sketch(embedding: np.ndarray, width: int) -> np.ndarray:
    """Sums of columns under random signs, which keep the main directions and learn nothing."""
    # Unlike a Generator's, this stream is the same in every version of numpy.
    signs = np.random.RandomState(0).choice(np.array([-1, 1], np.float32), embedding.shape[1])
    padded = np.pad(embedding * signs, ((0, 0), (0, -len(signs) % width)))
    sums = padded.reshape(len(embedding), -1, width).sum(1)
    return np.where(np.isnan(embedding[:, :1]), np.nan, sums)
