"""The CIES engine: from a recording to a proposed verdict, with its evidence.

Names load on first use, so that a web process can read criteria and results without torch.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from grading.assessment import Assessment
from grading.criteria import Band, Criteria, Point
from grading.errors import BadInput, ModelsUnavailable, RefusedRecording

if TYPE_CHECKING:
    from grading.content.points import check_points, find_points
    from grading.features import Features
    from grading.network.model import Model, load_model
    from grading.network.training.examples import Example
    from grading.network.training.fitting import Training, fit, run_training
    from grading.pipeline.analysis import analyse, assess, prepare
    from grading.pipeline.content import judge
    from grading.pipeline.preview import preview
    from grading.pipeline.training import train

# ONNX Runtime reports its use to Microsoft unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = {
    "analyse": "pipeline.analysis",
    "assess": "pipeline.analysis",
    "prepare": "pipeline.analysis",
    "check_points": "content.points",
    "find_points": "content.points",
    "Features": "features",
    "preview": "pipeline.preview",
    "Model": "network.model",
    "load_model": "network.model",
    "Example": "network.training.examples",
    "Training": "network.training.fitting",
    "fit": "network.training.fitting",
    "run_training": "network.training.fitting",
    "train": "pipeline.training",
    "judge": "pipeline.content",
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
    "Point",
    "RefusedRecording",
    "Training",
    "analyse",
    "assess",
    "check_points",
    "find_points",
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
