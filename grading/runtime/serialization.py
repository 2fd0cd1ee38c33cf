"""Dataclasses as JSON, with their arrays beside it in safetensors."""

import json
from dataclasses import fields
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from grading.runtime.records import KIND, read

HEADER = "header"


def to_plain(value: Any, arrays: dict[str, np.ndarray] | None = None) -> Any:
    """What JSON can hold. Arrays go into `arrays` if that is given, and else become lists."""

    def plain(part: Any) -> Any:
        if isinstance(part, np.generic):
            return part.item()
        if isinstance(part, np.ndarray) and arrays is None:
            return {"shape": part.shape, "values": part.ravel().tolist()}
        if isinstance(part, np.ndarray) and arrays is not None:
            arrays[name := str(len(arrays))] = np.ascontiguousarray(part)
            return {"name": name}
        return {KIND: type(part).__name__} | {f.name: getattr(part, f.name) for f in fields(part)}

    return json.loads(json.dumps(value, default=plain))


def from_plain(plain: Any, kind: Any, arrays: dict[str, np.ndarray] | None = None) -> Any:
    def array(part: Any) -> np.ndarray:
        if isinstance(part, np.ndarray):
            return part
        return arrays[part["name"]] if arrays else np.reshape(part["values"], part["shape"])

    return read(plain, kind, array)


def to_bytes(value: Any) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    header = json.dumps(to_plain(value, arrays)).encode()
    return save({HEADER: np.frombuffer(header, np.uint8), **arrays})


def opened(stored: bytes) -> tuple[Any, dict[str, np.ndarray]]:
    """The JSON and the arrays, for a reader that must look at the format first."""
    arrays = load(stored)
    return json.loads(arrays.pop(HEADER).tobytes()), arrays


def from_bytes(stored: bytes, kind: Any) -> Any:
    plain, arrays = opened(stored)
    return from_plain(plain, kind, arrays)
