"""A trained scorer's one file."""

import json
from dataclasses import asdict, fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from grading.errors import BadInput
from grading.oral.regression import Correction, Linear, Regression

SHIPPED = Path(__file__).parent / "shipped"
WEIGHTS_FILE = "oral.safetensors"
WEIGHTS_FORMAT = 1
HEADER_KEY = "cies_oral"


def write_weights(regression: Regression, folder: str | PathLike[str]) -> Path:
    arrays = {
        f"{part}.{name}": np.ascontiguousarray(array, np.float32)
        for part in ("linear", "correction")
        for name, array in asdict(getattr(regression, part)).items()
    }
    header = json.dumps({"format": WEIGHTS_FORMAT, "scores": regression.names})
    file = Path(folder, WEIGHTS_FILE)
    # Earlier weights stay whole until the new ones are.
    partial = file.with_suffix(".partial")
    partial.write_bytes(save(arrays, {HEADER_KEY: header}))
    return partial.replace(file)


def read_weights(folder: str | PathLike[str]) -> Regression:
    file = Path(folder, WEIGHTS_FILE)
    if not file.is_file():
        raise BadInput(folder, "There is no oral scorer here. `cies oral train` makes one.")
    try:
        with safe_open(file, framework="numpy") as stored:
            header = json.loads((stored.metadata() or {})[HEADER_KEY])
            if header["format"] != WEIGHTS_FORMAT:
                raise BadInput(folder, "Another version of CIES made this scorer. Train it again.")

            def part(prefix: str, kind: type) -> Any:
                return kind(*(stored.get_tensor(f"{prefix}.{f.name}") for f in fields(kind)))

            names = tuple(header["scores"])
            return Regression(names, part("linear", Linear), part("correction", Correction))
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise BadInput(folder, "This scorer's file is damaged. Train or copy it again.") from error
