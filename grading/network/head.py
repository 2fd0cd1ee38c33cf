"""The trained part of the CNN-LSTM: one LSTM over the channels, and a logistic output."""

import numpy as np
import torch
from torch import nn

from grading.network.inputs import COLUMNS

HIDDEN_UNITS = 16


class Head(nn.Module):
    relevance: torch.Tensor

    def __init__(self, recurrent: bool = True) -> None:
        """Without the LSTM, which only a comparison asks for, it reads each segment's mean."""
        super().__init__()
        self.register_buffer("relevance", torch.ones(len(COLUMNS)))
        self.lstm = nn.LSTM(len(COLUMNS), HIDDEN_UNITS, batch_first=True) if recurrent else None
        self.output = nn.Linear(HIDDEN_UNITS * recurrent + len(COLUMNS), 1)
        # A short training would not unlearn a random start.
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def forward(self, segments: torch.Tensor) -> torch.Tensor:
        """A logit for each segment, from segments by second and column."""
        inputs = segments * self.relevance
        means = [self.lstm(inputs)[0].mean(1)] if self.lstm else []
        return self.output(torch.cat([*means, inputs.mean(1)], dim=1))[:, 0]

    @torch.inference_mode()
    def logits(self, segments: np.ndarray) -> np.ndarray:
        return self(torch.as_tensor(segments, dtype=torch.float32)).double().numpy()
