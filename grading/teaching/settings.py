"""What can be set about the ELM. The command line reads this, so it imports no numerics."""

from dataclasses import dataclass

ACTIVATIONS = ("sine", "sigmoid", "radial-basis", "hard-limit", "triangular")
SEEDS = 10  # runs of each search in a comparison


@dataclass(frozen=True)
class ElmSettings:
    activation: str = "sine"
    hidden: int = 30
    budget: int = 200  # hidden layers that one search tries
