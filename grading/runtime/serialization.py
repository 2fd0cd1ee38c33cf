"""Dataclasses as JSON, with their arrays beside it in safetensors.

Reading goes by the annotations of the type that is asked for, so it runs no stored code.
"""

import json
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np
from safetensors.numpy import load, save

KIND, HEADER = "kind", "header"

_field_types = cache(get_type_hints)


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
    """A field that was not stored gets its default, and one that is gone is passed over."""
    if not isinstance(plain, dict | list):
        return plain
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        options = {option.__name__: option for option in inner if option is not type(None)}
        # Only here does a stored class name count, so any other class can be renamed.
        name = next(iter(options)) if len(options) == 1 else dict(plain)[KIND]
        return from_plain(plain, options[name], arrays)
    if isinstance(plain, list):
        kinds = inner if origin is tuple and ... not in inner else inner[:1] * len(plain)
        return origin(from_plain(*each, arrays) for each in zip(plain, kinds, strict=True))
    if kind is np.ndarray:
        return arrays[plain["name"]] if arrays else np.reshape(plain["values"], plain["shape"])
    if is_dataclass(kind) and isinstance(kind, type):
        types = _field_types(kind)
        return kind(**{k: from_plain(v, types[k], arrays) for k, v in plain.items() if k in types})
    return {key: from_plain(each, inner[-1], arrays) for key, each in plain.items()}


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
