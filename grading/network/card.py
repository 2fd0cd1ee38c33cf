"""What a trained model says about itself. Reading it needs neither torch nor the weights."""

import json
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from safetensors import SafetensorError, safe_open

from grading.errors import BadInput
from grading.features.provenance import RELEASED_INPUTS, RELEASED_PARTS, MadeBy
from grading.messages import translatable
from grading.network.agreement import Bin
from grading.runtime import serialization

MODEL_FILE = "model.safetensors"
MODEL_FORMAT = 4
OLDEST_FORMAT = 2
CARD_KEY = "cies_model"

# Which of the two that were trained is in use. A blend is their mean.
Method = Literal["network", "regression", "blend"]


@dataclass(frozen=True)
class CurvePoint:
    """The balanced accuracy of models that trained on about this many videos."""

    videos: int
    balanced_accuracy: float


@dataclass(frozen=True)
class ScaleCard:
    """Of one scale or rubric row. Its levels are `proposed` only if these figures are of use."""

    levels: int
    pass_from: int | None
    videos: int
    weighted_kappa: float
    weighted_kappa_interval: tuple[float, float]
    accuracy: float
    confusion: tuple[tuple[int, ...], ...]
    proposed: bool
    # Worst first, where they are known.
    names: tuple[str, ...] = ()
    # As on the model's card.
    method: Method = "network"
    wording_effect: float = 0.0


@dataclass(frozen=True)
class Compared:
    """One row of `cies train --compare`."""

    method: str
    accuracy: float
    balanced_accuracy: float
    balanced_accuracy_interval: tuple[float, float]
    kappa: float
    auc: float
    calibration_error: float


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
    # By the teacher's grade, then the model's.
    confusion: dict[str, dict[str, int]]
    seed: int
    # Those that varied in training.
    signals: tuple[str, ...]
    calibration_error: float | None = None
    calibration: tuple[Bin, ...] = ()
    learning_curve: tuple[CurvePoint, ...] = ()
    scales: dict[str, ScaleCard] = field(default_factory=dict)
    languages: tuple[str, ...] = ()
    comparison: tuple[Compared, ...] = ()
    # All that it reads, in the order of its weights.
    inputs: tuple[str, ...] = RELEASED_INPUTS
    made_by: MadeBy = field(default_factory=RELEASED_PARTS.copy)
    method: Method = "network"
    # The area under ROC of each method, on the same folds.
    auc_by_method: dict[str, float] = field(default_factory=dict)
    # The spread of what the wording adds to a logit. Zero if the grades did not depend on it.
    wording_effect: float = 0.0
    # Enough students passed with slides or sound alone, so a missing presenter bars no verdict.
    takes_no_presenter: bool = False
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
        raise BadInput(
            path, translatable("There is no trained model here. `cies train` makes one.")
        )
    try:
        with safe_open(file, framework="numpy") as stored:
            fields = json.loads((stored.metadata() or {})[CARD_KEY])
        if fields["format"] > MODEL_FORMAT:
            raise BadInput(
                path, translatable("This model was made by a newer CIES. Upgrade to use it.")
            )
        if fields["format"] < OLDEST_FORMAT:
            raise BadInput(
                path, translatable("This model was made by an older CIES. Train it again.")
            )
        return serialization.from_plain(fields, ModelCard)
    except (SafetensorError, OSError, LookupError, TypeError, ValueError) as error:
        raise BadInput(path, translatable("This is not a model made by `cies train`.")) from error
