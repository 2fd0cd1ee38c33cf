"""The three channels of a recording, reduced and scaled to what a few dozen videos can teach."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch

from grading.features import Features
from grading.reliability import channel_of

EMBEDDINGS = ("picture", "sound")
COMPONENTS = 8
# Enough seconds to find the main components of an embedding.
SAMPLED_ROWS = 2000
# An input further from the training mean than this many spreads counts as only this far.
MOST_SPREADS = 3.0
# How large a face is in the picture says where the camera stood, and nothing of the work.
UNUSED_SIGNALS = frozenset({"face_size", "slide_change"})
# To turn left is as much as to turn right.
UNSIGNED_SIGNALS = frozenset({"yaw"})


@dataclass(frozen=True, eq=False)
class Inputs:
    """Columns are the picture's components, the sound's, then the measured signals."""

    signals: tuple[str, ...]
    bases: dict[str, torch.Tensor]
    centre: torch.Tensor
    spread: torch.Tensor

    @classmethod
    def fitted_to(cls, recordings: Sequence[Features]) -> Self:
        signals = tuple(sorted({name for r in recordings for name in r.signals} - UNUSED_SIGNALS))
        bases = {channel: _basis(recordings, channel) for channel in EMBEDDINGS}
        tables = [_table(recording, signals, bases) for recording in recordings]
        # Each video counts the same, however long it is.
        centre = torch.stack([table.nanmean(0) for table in tables]).nanmean(0)
        variance = torch.stack([(table - centre).square().nanmean(0) for table in tables])
        spread = variance.nanmean(0).sqrt().nan_to_num()
        return cls(signals, bases, centre.nan_to_num(), spread.where(spread > 1e-4, torch.inf))

    def of(self, recording: Features) -> torch.Tensor:
        """A row for each second. What was not measured is NaN."""
        scaled = (_table(recording, self.signals, self.bases) - self.centre) / self.spread
        return scaled.clamp(-MOST_SPREADS, MOST_SPREADS)

    @property
    def names(self) -> list[str]:
        return [*(channel for channel in EMBEDDINGS for _ in range(COMPONENTS)), *self.signals]

    @property
    def from_picture(self) -> torch.Tensor:
        return torch.tensor([channel_of(name) == "picture" for name in self.names])

    @property
    def is_embedding(self) -> torch.Tensor:
        return torch.tensor([name in EMBEDDINGS for name in self.names])

    def tensors(self) -> dict[str, torch.Tensor]:
        return {"centre": self.centre, "spread": self.spread, **self.bases}

    @classmethod
    def from_tensors(cls, signals: tuple[str, ...], stored: dict[str, torch.Tensor]) -> Self:
        bases = {channel: stored[channel] for channel in EMBEDDINGS}
        return cls(signals, bases, stored["centre"], stored["spread"])


def _basis(recordings: Sequence[Features], channel: str) -> torch.Tensor:
    """The embedding's principal components, in columns; no rows if no recording has it."""
    samples = []
    for recording in recordings:
        embedding = recording.embeddings.get(channel, np.zeros((0, 1)))
        measured = np.flatnonzero(~np.isnan(embedding[:, 0]))
        if len(measured):
            spaced = np.linspace(0, len(measured) - 1, max(1, SAMPLED_ROWS // len(recordings)))
            samples.append(embedding[measured[np.unique(spaced.astype(int))]])
    if sum(map(len, samples)) <= 2 * COMPONENTS:
        return torch.zeros(0, COMPONENTS)
    rows = torch.from_numpy(np.concatenate(samples)).float()
    return torch.pca_lowrank(rows, q=2 * COMPONENTS, niter=4)[2][:, :COMPONENTS].contiguous()


def _table(
    recording: Features, signals: Sequence[str], bases: dict[str, torch.Tensor]
) -> torch.Tensor:
    columns = [
        torch.tensor(recording.embeddings[channel]).float() @ basis
        if channel in recording.embeddings and len(basis)
        else torch.full((recording.rows, COMPONENTS), torch.nan)
        for channel, basis in bases.items()
    ]
    for name in signals:
        values = torch.tensor(recording.signal(name))[:, None]
        columns.append(values.abs() if name in UNSIGNED_SIGNALS else values)
    return torch.cat(columns, dim=1)
