"""Trains the published network and scores with it, on a GPU if there is one."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
import torch
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from grading.oral.learning.examples import Example, as_rated, scores_of, speakers_of
from grading.oral.learning.validation import speaker_folds
from grading.oral.published.cepstra import with_differences
from grading.oral.published.network import LEVELS, Batch, Cell, Network
from grading.oral.published.word_vectors import DIMENSIONS, WordVectors
from grading.runtime.device import device_of
from grading.runtime.threads import torch_threads

BATCH_SIZE = 32
LEARNING_RATE = 0.002
MAX_EPOCHS = 60
PATIENCE_EPOCHS = 8
MAX_GRADIENT_NORM = 1.0


@torch_threads()
def published_method(
    cell: Cell, with_text: bool, known: Sequence[Example], unseen: Sequence[Example]
) -> np.ndarray:
    """The expected level under the softmax, which correlates better than the likeliest one."""
    known = as_rated(known)
    device = training_device()
    inputs = _Inputs(known, unseen, device)
    levels = torch.tensor(np.floor(scores_of(known) + 0.5), dtype=torch.long, device=device)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        widths = levels.shape[1], inputs.prosody.shape[1], DIMENSIONS if with_text else None
        network = Network(cell, *widths).to(device)
        _train(network, inputs, levels, *map(torch.tensor, speaker_folds(speakers_of(known))[0]))
    logits = _logits(network, inputs, len(known) + torch.arange(len(unseen)))
    return logits.softmax(dim=2).cpu().numpy() @ np.arange(LEVELS)


def training_device() -> torch.device:
    """The driver may have a GPU that this build of torch cannot use."""
    on_cuda = device_of("published network") == "cuda" and torch.cuda.is_available()
    return torch.device("cuda" if on_cuda else "cpu")


class _Inputs:
    """The known examples and then the unseen, scaled and embedded by the known alone."""

    def __init__(
        self, known: Sequence[Example], unseen: Sequence[Example], device: torch.device
    ) -> None:
        examples = [*known, *unseen]
        frames = [with_differences(example.cepstra) for example in examples]
        deviation, mean = torch.std_mean(torch.cat(frames[: len(known)]), dim=0)
        self.frames = [((each - mean) / deviation).to(device) for each in frames]
        prosody = np.array([example.evidence.prosody for example in examples])
        scaled = StandardScaler().fit(prosody[: len(known)]).transform(prosody)
        self.prosody = torch.tensor(scaled, dtype=torch.float32, device=device)
        vectors = WordVectors([example.transcript for example in known])
        self.words = [vectors.of(example.transcript).to(device) for example in examples]

    def batch(self, rows: torch.Tensor) -> Batch:
        def padded(sequences: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
            chosen = [sequences[row] for row in rows.tolist()]
            counts = torch.tensor([len(each) for each in chosen], device=self.prosody.device)
            return pad_sequence(chosen, batch_first=True), counts

        return Batch(*padded(self.frames), self.prosody[rows], *padded(self.words))


def _train(
    network: Network,
    inputs: _Inputs,
    levels: torch.Tensor,
    learning: torch.Tensor,
    checking: torch.Tensor,
) -> None:
    """Keeps the epoch that does best on the checking speakers."""

    def loss(logits: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        return nn.functional.cross_entropy(logits.transpose(1, 2), levels[rows])

    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    least, best_epoch, best = float("inf"), 0, network.state_dict()
    for epoch in range(MAX_EPOCHS):
        network.train()
        for rows in _batches(inputs, learning):
            optimiser.zero_grad()
            loss(network(inputs.batch(rows)), rows).backward()
            nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)
            optimiser.step()
        checked = float(loss(_logits(network, inputs, checking), checking))
        if checked < least:
            least, best_epoch, best = checked, epoch, deepcopy(network.state_dict())
        elif epoch - best_epoch >= PATIENCE_EPOCHS:
            break
    network.load_state_dict(best)


def _batches(inputs: _Inputs, rows: torch.Tensor) -> list[torch.Tensor]:
    """Shuffled batches of like lengths, which halves the padding."""
    batches: list[torch.Tensor] = []
    for pool in rows[torch.randperm(len(rows))].split(8 * BATCH_SIZE):
        lengths = torch.tensor([len(inputs.frames[row]) for row in pool.tolist()])
        batches += pool[lengths.argsort()].split(BATCH_SIZE)
    return [batches[index] for index in torch.randperm(len(batches)).tolist()]


@torch.no_grad()
def _logits(network: Network, inputs: _Inputs, rows: torch.Tensor) -> torch.Tensor:
    network.eval()
    return torch.cat([network(inputs.batch(part)) for part in rows.split(BATCH_SIZE)])
