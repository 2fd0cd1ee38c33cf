"""Speech and text, each through one recurrent layer, joined by attention."""

from typing import NamedTuple

import torch
from torch import nn

from grading.features.phrases import TOP_SCORE
from grading.oral.published.cepstra import FRAME_VALUES

UNITS = 200
LEVELS = int(TOP_SCORE) + 1
DROPOUT = 0.3

Cell = type[nn.GRU] | type[nn.LSTM]


class Batch(NamedTuple):
    """Frames and words are padded at the end, past their counts."""

    frames: torch.Tensor
    frame_counts: torch.Tensor
    prosody: torch.Tensor
    words: torch.Tensor
    word_counts: torch.Tensor


class Network(nn.Module):
    """With `word_values` of `None` it hears the speech alone."""

    def __init__(self, cell: Cell, scores: int, prosody_values: int, word_values: int | None):
        super().__init__()
        speech_width = UNITS + prosody_values
        self.feature_attention = nn.Linear(FRAME_VALUES, FRAME_VALUES)
        self.speech = cell(FRAME_VALUES, UNITS, batch_first=True)
        self.text = cell(word_values, UNITS, batch_first=True) if word_values else None
        self.query = nn.Linear(speech_width, UNITS) if word_values else None
        self.dropout = nn.Dropout(DROPOUT)
        self.levels = nn.Linear(speech_width + (UNITS if word_values else 0), scores * LEVELS)

    def forward(self, batch: Batch) -> torch.Tensor:
        """Logits by recording, score and level."""
        attention = self.feature_attention(batch.frames).softmax(dim=2) * FRAME_VALUES
        heard, _ = self.speech(batch.frames * attention)
        last = heard[torch.arange(len(heard)), batch.frame_counts - 1]
        encoding = torch.cat([last, batch.prosody], dim=1)
        if self.text is not None and self.query is not None:
            read, _ = self.text(self.dropout(batch.words))
            real = torch.arange(read.shape[1], device=read.device) < batch.word_counts[:, None]
            attended = nn.functional.scaled_dot_product_attention(
                self.query(encoding)[:, None], read, read, real[:, None]
            )
            encoding = torch.cat([encoding, attended[:, 0]], dim=1)
        return self.levels(self.dropout(encoding)).unflatten(1, (-1, LEVELS))
