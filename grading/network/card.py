"""What a trained model says about itself. Reading it needs neither torch nor the weights."""

import json
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from grading.errors import BadInput

MODEL_FILE = "model.safetensors"
MODEL_FORMAT = 1
CARD_KEY = "cies_model"


@dataclass(frozen=True)
class ModelCard:
    """The figures come from cross-validation by student: each is on students not trained on."""

    version: str
    videos: int
    students: int
    qualified: int
    folds: int
    accuracy: float
    balanced_accuracy: float
    balanced_accuracy_interval: tuple[float, float]
    kappa: float
    auc: float
    confusion: dict[str, dict[str, int]]
    seed: int
    signals: tuple[str, ...]
    format: int = MODEL_FORMAT

    @property
    def beats_chance(self) -> bool:
        return self.balanced_accuracy_interval[0] > 0.5

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def model_file(path: str | PathLike[str]) -> Path:
    """A model may be named by its file or by the folder that `cies train` wrote."""
    path = Path(path)
    return path / MODEL_FILE if path.is_dir() else path


def read_card(path: str | PathLike[str]) -> ModelCard:
    file = model_file(path)
    if not file.is_file():
        raise BadInput(path, "There is no trained model here. `cies train` makes one.")
    try:
        with safe_open(file, framework="numpy") as stored:
            fields = json.loads((stored.metadata() or {})[CARD_KEY])
        if fields["format"] > MODEL_FORMAT:
            raise BadInput(path, "This model was made by a newer CIES. Upgrade to use it.")
        for name in ("balanced_accuracy_interval", "signals"):
            fields[name] = tuple(fields[name])
        return ModelCard(**fields)
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise BadInput(path, "This is not a model made by `cies train`.") from error
