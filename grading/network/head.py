"""The trained part of the CNN-LSTM: one LSTM over the channels, and a logistic output."""

import numpy as np
import torch
from torch import nn

SEGMENT_SECONDS = 8
HIDDEN_UNITS = 16


class Head(nn.Module):
    relevance: torch.Tensor

    def __init__(self, columns: int) -> None:
        super().__init__()
        self.register_buffer("relevance", torch.ones(columns))
        self.lstm = nn.LSTM(columns, HIDDEN_UNITS, batch_first=True)
        self.output = nn.Linear(HIDDEN_UNITS + columns, 1)

    def forward(self, segments: torch.Tensor) -> torch.Tensor:
        """A logit for each segment, from segments by second and column."""
        # Zero is the training mean: an input that is missing speaks neither for nor against.
        inputs = segments.nan_to_num() * self.relevance
        states, _ = self.lstm(inputs)
        return self.output(torch.cat([states, inputs], dim=2).mean(1))[:, 0]


def segment_starts(rows: int) -> np.ndarray:
    """Equal segments that cover the recording, overlapping as little as that takes."""
    count = -(-rows // SEGMENT_SECONDS)
    return np.linspace(0, max(0, rows - SEGMENT_SECONDS), count).round().astype(int)


def cut_segments(table: torch.Tensor, starts: np.ndarray) -> torch.Tensor:
    return table[starts[..., None] + np.arange(SEGMENT_SECONDS)]
