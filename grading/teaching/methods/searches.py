"""Searches for the point with the least error in a cube from -1 to 1.

Each is a generator that offers a point and is sent its error, so `search` alone counts the
budget, and every method gets exactly the same.
"""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np

Offers = Generator[np.ndarray, float, None]
Strategy = Callable[[np.ndarray, np.ndarray, np.random.Generator], Offers]

POPULATION = 10
LEVY_EXPONENT = 1.5
FLIGHT_SIZE = 0.1  # of the cube's half width
ABANDONED_SHARE = 0.25
MUTATED_SHARE = 0.05
MUTATION_SIZE = 0.5
# Clerc and Kennedy's constriction.
INERTIA = 0.7298
ATTRACTION = 1.49618


@dataclass(frozen=True)
class Found:
    """`points` are the best tried, best first; `progress` is the least error after each try."""

    points: list[np.ndarray]
    progress: np.ndarray


def search(
    strategy: Strategy,
    error_of: Callable[[np.ndarray], float],
    shape: tuple[int, int],
    budget: int,
    rng: np.random.Generator,
    keep: int,
) -> Found:
    """Points are matrices whose columns belong together, as a hidden node's weights do."""
    errors: list[float] = []
    best: list[tuple[float, np.ndarray]] = []

    def attempt(point: np.ndarray) -> float:
        errors.append(error_of(point))
        best.append((errors[-1], point.copy()))
        best.sort(key=lambda tried: tried[0])
        del best[keep:]
        return errors[-1]

    population = rng.uniform(-1, 1, (min(POPULATION, budget), *shape))
    offers = strategy(population, np.array([attempt(point) for point in population]), rng)
    if len(errors) < budget:
        attempt(next(offers))
    while len(errors) < budget:
        attempt(offers.send(errors[-1]))
    return Found([point for _, point in best], np.minimum.accumulate(errors))


def cuckoo(nests: np.ndarray, errors: np.ndarray, rng: np.random.Generator) -> Offers:
    """Each nest tries a Lévy flight; then the worst are abandoned, and built near the best."""
    while True:
        for at, nest in enumerate(nests):
            egg = np.clip(nest + FLIGHT_SIZE * levy_steps(nest.shape, rng), -1, 1)
            if (error := (yield egg)) < errors[at]:
                nests[at], errors[at] = egg, error
        for at in np.argsort(-errors)[: math.ceil(ABANDONED_SHARE * len(nests))]:
            one, other = nests[rng.choice(len(nests), 2, replace=False)]
            walk = rng.random() * (one - other) * (rng.random(one.shape) < ABANDONED_SHARE)
            nests[at] = np.clip(nests[errors.argmin()] + walk, -1, 1)
            errors[at] = yield nests[at]


def levy_steps(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Mantegna's algorithm: mostly short steps, and now and then a very long one."""
    beta = LEVY_EXPONENT
    above = math.gamma(1 + beta) * math.sin(math.pi * beta / 2)
    below = math.gamma((1 + beta) / 2) * beta * 2 ** ((beta - 1) / 2)
    sizes = rng.normal(0, (above / below) ** (1 / beta), shape)
    return sizes / np.abs(rng.standard_normal(shape)) ** (1 / beta)


def genetic(members: np.ndarray, errors: np.ndarray, rng: np.random.Generator) -> Offers:
    """Tournaments of two, crossover of whole columns, and a child that replaces the worst."""
    while True:
        one, other = (
            members[min(pair, key=lambda at: errors[at])]
            for pair in rng.choice(len(members), (2, 2), replace=False)
        )
        child = np.where(rng.random(one.shape[1]) < 0.5, one, other)
        mutated = rng.random(child.shape) < MUTATED_SHARE
        child[mutated] += rng.normal(0, MUTATION_SIZE, mutated.sum())
        np.clip(child, -1, 1, out=child)
        if (error := (yield child)) < errors[worst := errors.argmax()]:
            members[worst], errors[worst] = child, error


def swarm(bests: np.ndarray, errors: np.ndarray, rng: np.random.Generator) -> Offers:
    """Each particle is drawn to its own best place and to the swarm's."""
    places, speeds = bests.copy(), np.zeros_like(bests)
    while True:
        for at, place in enumerate(places):
            own, shared = ATTRACTION * rng.random((2, *place.shape))
            speeds[at] *= INERTIA
            speeds[at] += own * (bests[at] - place) + shared * (bests[errors.argmin()] - place)
            np.clip(place + speeds[at], -1, 1, out=place)
            if (error := (yield place)) < errors[at]:
                bests[at], errors[at] = place, error


def at_random(population: np.ndarray, errors: np.ndarray, rng: np.random.Generator) -> Offers:
    while True:
        yield rng.uniform(-1, 1, population.shape[1:])
