"""Arrays and their description as safetensors bytes, with a format version and a digest."""

import hashlib
import json
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

MODEL_FORMAT = 1
# safetensors reads its metadata from files only, so these two are stored as arrays of bytes.
DESCRIPTION = "cies_teaching"
DIGEST = "digest"
ARRAY = "$array"


def pack(contents: dict[str, Any]) -> bytes:
    """`contents` is anything that JSON holds, with arrays anywhere in it."""
    arrays: dict[str, np.ndarray] = {}

    def set_aside(array: np.ndarray) -> dict[str, str]:
        arrays[name := str(len(arrays))] = np.ascontiguousarray(array)
        return {ARRAY: name}

    text = json.dumps({"format": MODEL_FORMAT, **contents}, default=set_aside)
    arrays[DESCRIPTION] = np.frombuffer(text.encode(), np.uint8)
    return save(arrays | {DIGEST: _digest(arrays)})


def unpack(data: bytes) -> dict[str, Any]:
    try:
        arrays = load(data)
        digest = arrays.pop(DIGEST)
        contents = json.loads(
            arrays[DESCRIPTION].tobytes(),
            object_hook=lambda found: arrays[found[ARRAY]] if ARRAY in found else found,
        )
        newer = contents["format"] > MODEL_FORMAT
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ValueError("This is not a model made by `cies teaching fit`.") from error
    if newer:
        raise ValueError("This model was made by a newer CIES. Upgrade to use it.")
    if not np.array_equal(digest, _digest(arrays)):
        raise ValueError("This model's file is damaged. Fit or copy it again.")
    return contents


def _digest(arrays: dict[str, np.ndarray]) -> np.ndarray:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return np.frombuffer(digest.digest(), np.uint8)
