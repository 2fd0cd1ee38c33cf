"""The trained part of the CNN-LSTM: one LSTM over the channels, and a logistic output.

Only training needs torch, which would take a third of a worker's memory.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from scipy.special import expit

from grading.network.digest import Digest
from grading.network.inputs import Inputs
from grading.network.tasks import Tasks

HIDDEN_UNITS = 16
_GATES = 4 * HIDDEN_UNITS


def weight_shapes(columns: int) -> dict[str, tuple[int, ...]]:
    """As torch names and lays them out."""
    return {
        "relevance": (columns,),
        "lstm.weight_ih_l0": (_GATES, columns),
        "lstm.weight_hh_l0": (_GATES, HIDDEN_UNITS),
        "lstm.bias_ih_l0": (_GATES,),
        "lstm.bias_hh_l0": (_GATES,),
        "output.weight": (1, HIDDEN_UNITS + columns),
        "output.bias": (1,),
    }


def segment_logits(
    segments: Any, weights: Mapping[str, Any], lstm: Callable[[Any], Any] | None
) -> Any:
    """From segments by second and column, as arrays or as tensors.

    Without the LSTM, which only a comparison asks for, it reads each segment's mean.
    """
    inputs, output = segments * weights["relevance"], weights["output.weight"][0]
    logits = inputs.mean(1) @ output[-inputs.shape[-1] :] + weights["output.bias"]
    return logits + lstm(inputs).mean(1) @ output[:HIDDEN_UNITS] if lstm else logits


@dataclass(frozen=True, eq=False)
class Head:
    weights: dict[str, np.ndarray]

    @classmethod
    def from_arrays(cls, stored: Mapping[str, np.ndarray], columns: int) -> Self:
        shapes = weight_shapes(columns)
        if any(stored[name].shape != shape for name, shape in shapes.items()):
            raise ValueError("these are the weights of another network")
        return cls({name: stored[name].astype(np.float32) for name in shapes})

    def logits(self, segments: np.ndarray) -> np.ndarray:
        lstm = self._lstm if "lstm.weight_ih_l0" in self.weights else None
        return segment_logits(segments.astype(np.float32), self.weights, lstm).astype(float)

    def blended(self, factor: float, weights: np.ndarray, bias: float) -> Self:
        """Its logit times the factor, plus a linear function of a segment's mean inputs."""
        output = factor * self.weights["output.weight"]
        output[0, -len(weights) :] += weights / self.weights["relevance"]
        offset = (factor * self.weights["output.bias"] + bias).astype(np.float32)
        changed = {"output.weight": output.astype(np.float32), "output.bias": offset}
        return type(self)(self.weights | changed)

    def _lstm(self, inputs: np.ndarray) -> np.ndarray:
        """What `torch.nn.LSTM` gives for each second."""
        weights, states = self.weights, []
        from_inputs = inputs @ weights["lstm.weight_ih_l0"].T + weights["lstm.bias_ih_l0"]
        state = cell = np.zeros((len(inputs), HIDDEN_UNITS), np.float32)
        for second in from_inputs.swapaxes(0, 1):
            gates = second + state @ weights["lstm.weight_hh_l0"].T + weights["lstm.bias_hh_l0"]
            admit, keep, news, show = np.split(gates, 4, axis=1)
            cell = expit(keep) * cell + expit(admit) * np.tanh(news)
            states.append(state := expit(show) * np.tanh(cell))
        return np.stack(states, axis=1)


@dataclass(frozen=True, eq=False)
class Network:
    inputs: Inputs
    head: Head
    # From the regression, once it is blended in: the weights of the tasks' columns.
    tasks: Tasks = field(default_factory=Tasks)
    wording: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def logit(self, digest: Digest) -> float:
        """A video's logit is the mean of its segments'. It is not calibrated."""
        logits = self.head.logits(self.inputs.of(digest))
        return float(logits.mean() + self.tasks.of(digest) @ self.wording)
