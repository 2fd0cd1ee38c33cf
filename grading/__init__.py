"""The CIES engine: from a recording to a proposed verdict, with its evidence.

Names load on first use, so that a web process can read criteria and results without torch.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from grading.assessment import Assessment
from grading.criteria import Band, Criteria
from grading.errors import BadInput, ModelsUnavailable, RefusedRecording

if TYPE_CHECKING:
    from grading.analysis import analyse, assess, prepare
    from grading.features import Features
    from grading.first_look import preview
    from grading.network.examples import Example
    from grading.network.model import Model, load_model
    from grading.network.training import Training, fit, run_training
    from grading.train_from_sheet import train
    from grading.verdict import judge

# ONNX Runtime reports its use to Microsoft unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = {
    "analyse": "analysis",
    "assess": "analysis",
    "prepare": "analysis",
    "Features": "features",
    "preview": "first_look",
    "Model": "network.model",
    "load_model": "network.model",
    "Example": "network.examples",
    "Training": "network.training",
    "fit": "network.training",
    "run_training": "network.training",
    "train": "train_from_sheet",
    "judge": "verdict",
}

__all__ = [
    "Assessment",
    "BadInput",
    "Band",
    "Criteria",
    "Example",
    "Features",
    "Model",
    "ModelsUnavailable",
    "RefusedRecording",
    "Training",
    "analyse",
    "assess",
    "fit",
    "judge",
    "load_model",
    "prepare",
    "preview",
    "run_training",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grading' has no attribute {name!r}")
    return getattr(import_module(f"grading.{_HOMES[name]}"), name)
