"""A packed model in an envelope, with a format version and a digest."""

import hashlib
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from grading.runtime import serialization

MODEL_FORMAT = 1


def pack(contents: Any) -> bytes:
    packed = serialization.to_bytes(contents)
    return save(
        {
            "format": np.array([MODEL_FORMAT], np.uint8),
            "digest": np.frombuffer(hashlib.sha256(packed).digest(), np.uint8),
            "cies_teaching": np.frombuffer(packed, np.uint8),
        }
    )


def unpack(data: bytes, kind: type) -> Any:
    try:
        stored = load(data)
        version = stored["format"]
        digest, packed = stored["digest"].tobytes(), stored["cies_teaching"].tobytes()
    except (SafetensorError, KeyError) as error:
        raise ValueError("This is not a model made by `cies teaching fit`.") from error
    if (version > MODEL_FORMAT).any():
        raise ValueError("This model was made by a newer CIES. Upgrade to use it.")
    if digest != hashlib.sha256(packed).digest():
        raise ValueError("This model's file is damaged. Fit or copy it again.")
    return serialization.from_bytes(packed, kind)
