"""Dataclasses as JSON, with their arrays beside it in safetensors. Reading runs no stored code."""

import json
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import numpy as np
from safetensors.numpy import load, save

KIND, ARRAY, HEADER = "kind", "array", "header"


def to_plain(value: Any, arrays: dict[str, np.ndarray] | None = None) -> Any:
    """What JSON can hold. Arrays go into `arrays` if that is given, and else become lists."""

    def plain(part: Any) -> Any:
        if isinstance(part, np.generic):
            return part.item()
        if isinstance(part, np.ndarray) and arrays is None:
            return {KIND: ARRAY, "shape": part.shape, "values": part.ravel().tolist()}
        if isinstance(part, np.ndarray) and arrays is not None:
            arrays[name := str(len(arrays))] = np.ascontiguousarray(part)
            return {KIND: ARRAY, "name": name}
        return {KIND: type(part).__name__} | {f.name: getattr(part, f.name) for f in fields(part)}

    return json.loads(json.dumps(value, default=plain))


def from_plain(plain: Any, kinds: Iterable[type], arrays: dict[str, Any] | None = None) -> Any:
    """Builds no dataclass but those of `kinds`."""
    known = {kind.__name__: kind for kind in kinds}

    def built(entries: dict[str, Any]) -> Any:
        kind = entries.pop(KIND, None)
        if kind == ARRAY:
            if arrays is None:
                return np.reshape(entries["values"], entries["shape"])
            return arrays[entries["name"]]
        return known[kind](**entries) if kind else entries

    return json.loads(json.dumps(plain), object_hook=built)


def to_bytes(value: Any) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    header = json.dumps(to_plain(value, arrays)).encode()
    return save({HEADER: np.frombuffer(header, np.uint8), **arrays})


def from_bytes(stored: bytes, kinds: Iterable[type]) -> Any:
    arrays = load(stored)
    return from_plain(json.loads(arrays[HEADER].tobytes()), kinds, arrays)
