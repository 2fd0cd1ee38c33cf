"""Fits the head to graded recordings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from grading.network.digest import Digest
from grading.network.head import HIDDEN_UNITS, Head, Network, segment_logits
from grading.network.inputs import COLUMNS, Inputs
from grading.network.relevance import relevance

STEPS = 30
LEARNING_RATE = 0.01
# The logistic output starts from zero, and has few steps in which to get far.
OUTPUT_LEARNING_RATE = 0.1
# Divided by the number of videos: a prior, which more videos outweigh.
WEIGHT_PENALTY = 1.0
VIDEOS_PER_STEP = 256
SEGMENTS_PER_STEP = 2
SEGMENT_LOSS_SHARE = 0.3
CHANNEL_DROPOUT = 0.1
INPUT_NOISE = 0.3


class TrainableHead(nn.Module):
    def __init__(self, relevances: np.ndarray, recurrent: bool = True) -> None:
        super().__init__()
        self.register_buffer("relevance", torch.from_numpy(relevances))
        self.lstm = nn.LSTM(len(COLUMNS), HIDDEN_UNITS, batch_first=True) if recurrent else None
        self.output = nn.Linear(HIDDEN_UNITS * recurrent + len(COLUMNS), 1)
        # A short training would not unlearn a random start.
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def forward(self, segments: torch.Tensor) -> torch.Tensor:
        weights, lstm = self.state_dict(keep_vars=True), self.lstm
        return segment_logits(segments, weights, (lambda each: lstm(each)[0]) if lstm else None)

    def frozen(self) -> Head:
        return Head({name: each.numpy() for name, each in self.state_dict().items()})


def learn(
    digests: Sequence[Digest], inputs: Inputs, qualified: np.ndarray, seed: int, recurrent: bool
) -> Network:
    tables = [inputs.of(digest) for digest in digests]
    means = np.stack([table.mean((0, 1)) for table in tables])
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        head = TrainableHead(relevance(means, qualified.astype(float)), recurrent)
        _descend(head, tables, torch.tensor(qualified, dtype=torch.float32))
    return Network(inputs, head.frozen())


def _descend(head: TrainableHead, tables: list[np.ndarray], labels: torch.Tensor) -> None:
    joined = torch.from_numpy(np.concatenate(tables))
    counts = torch.tensor([len(table) for table in tables])[:, None]
    firsts = counts.cumsum(0) - counts
    # The rarer grade counts as much as the commoner.
    weights = 0.5 / torch.where(labels > 0, labels.mean(), 1 - labels.mean())
    optimiser = _optimiser(head, WEIGHT_PENALTY / len(tables))
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        videos = torch.randperm(len(tables))[:VIDEOS_PER_STEP]
        shape = len(videos), SEGMENTS_PER_STEP
        # One segment from each part of the video, so that together they stand for all of it.
        places = (torch.arange(SEGMENTS_PER_STEP) + torch.rand(shape)) / SEGMENTS_PER_STEP
        chosen = (places * counts[videos]).long().minimum(counts[videos] - 1)
        logits = head(_disturbed(joined[firsts[videos] + chosen]).flatten(0, 1)).view(shape)
        grades, weight = labels[videos, None], weights[videos, None]
        of_videos = binary_cross_entropy_with_logits(logits.mean(1, keepdim=True), grades, weight)
        of_segments = binary_cross_entropy_with_logits(logits, grades.expand(shape), weight)
        optimiser.zero_grad()
        of_videos.lerp(of_segments, SEGMENT_LOSS_SHARE).backward()
        optimiser.step()
        schedule.step()


def _optimiser(head: TrainableHead, decay: float) -> torch.optim.Adam:
    groups: list[dict[str, Any]] = [
        {"params": list(head.lstm.parameters()) if head.lstm else [], "lr": LEARNING_RATE},
        {"params": [head.output.weight]},
        {"params": [head.output.bias], "weight_decay": 0.0},
    ]
    return torch.optim.Adam(groups, OUTPUT_LEARNING_RATE, weight_decay=decay, fused=True)


def _disturbed(videos: torch.Tensor) -> torch.Tensor:
    """With noise, and now and then without the whole of a channel."""
    picture, sound, content = torch.rand(3, len(videos), 1, 1, 1) >= CHANNEL_DROPOUT
    kept = torch.where(torch.from_numpy(COLUMNS.from_picture), picture, sound)
    kept = torch.where(torch.from_numpy(COLUMNS.from_content), content, kept)
    return (videos + INPUT_NOISE * torch.randn_like(videos)) * kept
