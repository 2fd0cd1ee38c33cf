"""Extreme learning machines: one hidden layer, drawn or searched for, and a solved output."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
from scipy.special import expit

from grading.teaching.methods.searches import Strategy, cuckoo, search
from grading.teaching.rows import FOLDS, Rows, deal
from grading.teaching.settings import ElmSettings

FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sine": np.sin,
    "sigmoid": expit,
    "radial-basis": lambda x: np.exp(-(x**2)),
    "hard-limit": lambda x: (x >= 0).astype(x.dtype),
    "triangular": lambda x: np.maximum(1 - np.abs(x), 0),
}
PENALTIES = (0.01, 0.1, 1.0, 10.0)
# The standard deviation of what a random node is fed: the less, the straighter its answer.
GAINS = (0.1, 0.2, 0.4, 0.8, 1.6)
ENSEMBLE = 5
MAX_SEARCH_ROWS = 6000


@dataclass(frozen=True)
class Elm:
    activation: str
    weights: np.ndarray
    biases: np.ndarray
    output: np.ndarray
    intercept: float

    def predict(self, ratings: np.ndarray) -> np.ndarray:
        hidden = FUNCTIONS[self.activation](ratings @ self.weights + self.biases)
        return hidden @ self.output + self.intercept


def plain_elm(rows: Rows, rng: np.random.Generator, *, settings: ElmSettings) -> Elm:
    """As published: ratings over their maximum, random nodes, and the Moore-Penrose inverse."""
    maxima = np.abs(rows.ratings).max(axis=0)
    weights = rng.uniform(-1, 1, (len(maxima), settings.hidden))
    weights /= np.where(maxima > 0, maxima, 1)[:, None]
    biases = rng.uniform(-1, 1, settings.hidden)
    rows = rows.merged()
    hidden = FUNCTIONS[settings.activation](rows.ratings @ weights + biases)
    root = np.sqrt(rows.counts)
    output = np.linalg.pinv(hidden * root[:, None]) @ (rows.overall * root)
    return Elm(settings.activation, weights, biases, output, 0.0)


def cs_elm(rows: Rows, rng: np.random.Generator, *, settings: ElmSettings) -> Elm:
    return searched_elm(rows, rng, settings, cuckoo)[0]


def searched_elm(
    rows: Rows, rng: np.random.Generator, settings: ElmSettings, strategy: Strategy
) -> tuple[Elm, np.ndarray]:
    """The mean of the best layers found, and the least validation RMSE after each try."""
    shape = rows.ratings.shape[1] + 1, settings.hidden
    trial = _Layers(rows[rng.permutation(len(rows))[:MAX_SEARCH_ROWS]], settings.activation, rng)
    probe = rng.uniform(-1, 1, shape)
    gain, penalty = min(product(GAINS, PENALTIES), key=lambda each: trial.error(probe, *each))
    error_of = partial(trial.error, gain=gain, penalty=penalty)
    found = search(strategy, error_of, shape, settings.budget, rng, ENSEMBLE)
    whole = trial if len(rows) <= MAX_SEARCH_ROWS else _Layers(rows, settings.activation, rng)
    return whole.ensemble(found.points, gain, penalty), found.progress


class _Layers:
    """Solves hidden layers on fixed rows. A layer has a column a node; its last row is biases."""

    def __init__(self, rows: Rows, activation: str, rng: np.random.Generator) -> None:
        self.activation = activation
        self.centre, spread = rows.centre_and_spread()
        # A weight drawn from -1 to 1 has a variance of a third.
        self.stretch = np.sqrt(3 / len(spread)) / spread
        self.mean = float(np.average(rows.overall, weights=rows.counts))
        self.raters = rows.counts.sum()

        fold_of = deal(len(rows), rng)
        folds = [rows[fold_of == fold].merged() for fold in range(FOLDS)]
        # Folds are padded to one length with rows of no weight, to be multiplied in one call.
        longest = max(len(fold) for fold in folds)
        self.inputs = np.ones((FOLDS, longest, len(spread) + 1), np.float32)
        self.roots = np.zeros((FOLDS, longest, 1))
        self.ends = np.ones((FOLDS, longest, 2))
        for at, fold in enumerate(folds):
            self.inputs[at, : len(fold), :-1] = (fold.ratings - self.centre) * self.stretch
            self.roots[at, : len(fold), 0] = np.sqrt(fold.counts)
            self.ends[at, : len(fold), 1] = fold.overall - self.mean

    def error(self, layer: np.ndarray, gain: float, penalty: float) -> float:
        """The RMSE on each fold of the output weights that the other folds give."""
        products = self._products(_amplified(layer, gain))
        outputs = _solve(products.sum(axis=0) - products, penalty)
        misses = np.concatenate([outputs, np.full((FOLDS, 1, 1), -1.0)], axis=1)
        return float(np.sqrt(max((misses * (products @ misses)).sum(), 0) / self.raters))

    def ensemble(self, layers: list[np.ndarray], gain: float, penalty: float) -> Elm:
        """The mean of several ELMs is one wider ELM."""
        layers = [_amplified(layer, gain) for layer in layers]
        outputs = [_solve(self._products(layer).sum(axis=0), penalty)[:, 0] for layer in layers]
        shares = np.array(outputs) / len(layers)
        nodes = np.hstack(layers)
        weights = nodes[:-1] * self.stretch[:, None]
        biases = nodes[-1] - self.centre @ weights
        intercept = self.mean + float(shares[:, -1].sum())
        return Elm(self.activation, weights, biases, shares[:, :-1].ravel(), intercept)

    def _products(self, layer: np.ndarray) -> np.ndarray:
        """For each fold, the weighted products among the nodes, a constant and the target."""
        hidden = FUNCTIONS[self.activation](self.inputs @ layer.astype(np.float32))
        table = np.concatenate([hidden, self.ends], axis=2)
        table *= self.roots
        return table.mT @ table


def _amplified(layer: np.ndarray, gain: float) -> np.ndarray:
    return np.vstack([gain * layer[:-1], layer[-1:]])


def _solve(products: np.ndarray, penalty: float) -> np.ndarray:
    """The output weights and then the intercept, which bears no penalty."""
    penalties = np.diag([penalty] * (products.shape[-1] - 2) + [0.0])
    return np.linalg.solve(products[..., :-1, :-1] + penalties, products[..., :-1, -1:])
