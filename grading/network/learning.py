"""Fits the head to graded recordings."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from grading.features import Features
from grading.network.head import SEGMENT_SECONDS, Head, cut_segments
from grading.network.inputs import Inputs
from grading.network.relevance import relevance

STEPS = 100
LEARNING_RATE = 0.01
# Divided by the number of videos: a prior, which more videos outweigh.
WEIGHT_PENALTY = 0.5
SEGMENTS_PER_STEP = 3
SEGMENT_LOSS_SHARE = 0.3
CHANNEL_DROPOUT = 0.1
INPUT_NOISE = 0.3


def learn(recordings: Sequence[Features], qualified: np.ndarray, seed: int) -> tuple[Inputs, Head]:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        inputs = Inputs.fitted_to(recordings)
        tables = [inputs.of(recording) for recording in recordings]
        labels = torch.tensor(qualified, dtype=torch.float32)
        head = Head(len(inputs.names))
        head.relevance = relevance(tables, labels, inputs.is_embedding)
        _descend(head, tables, labels, inputs, np.random.default_rng(seed))
    return inputs, head.eval().requires_grad_(False)


def _descend(
    head: Head,
    tables: list[torch.Tensor],
    labels: torch.Tensor,
    inputs: Inputs,
    random: np.random.Generator,
) -> None:
    joined = torch.cat(tables)
    rows = np.array([len(table) for table in tables])[:, None]
    firsts = np.cumsum(rows)[:, None] - rows
    shape = len(tables), SEGMENTS_PER_STEP
    # The rarer grade counts as much as the commoner.
    weights = 0.5 / torch.where(labels > 0, labels.mean(), 1 - labels.mean())
    channels = _channels(inputs)
    optimiser = torch.optim.Adam(head.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        # One segment from each part of the video, so that together they stand for all of it.
        places = (np.arange(SEGMENTS_PER_STEP) + random.random(shape)) / SEGMENTS_PER_STEP
        segments = cut_segments(
            joined, firsts + (places * (rows - SEGMENT_SECONDS + 1)).astype(int)
        )
        segments = segments + INPUT_NOISE * torch.randn_like(segments)
        dropped = (torch.rand(len(tables), len(channels)) < CHANNEL_DROPOUT).float() @ channels
        segments = segments.masked_fill(dropped[:, None, None] > 0, torch.nan)
        logits = head(segments.flatten(0, 1)).view(shape)
        video_loss = binary_cross_entropy_with_logits(logits.mean(1), labels, weights)
        segment_loss = binary_cross_entropy_with_logits(
            logits, labels[:, None].expand(shape), weights[:, None]
        )
        penalty = sum(p.square().sum() for name, p in head.named_parameters() if "weight" in name)
        loss = video_loss.lerp(segment_loss, SEGMENT_LOSS_SHARE)
        optimiser.zero_grad()
        (loss + WEIGHT_PENALTY / len(tables) * penalty).backward()
        optimiser.step()
        schedule.step()


def _channels(inputs: Inputs) -> torch.Tensor:
    """The columns that go missing together: all of the picture, or all of the sound."""
    return torch.stack([inputs.from_picture, ~inputs.from_picture]).float()
