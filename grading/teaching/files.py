"""A model's file, and the other files that the commands write."""

from os import PathLike
from pathlib import Path

from grading.errors import BadInput
from grading.teaching.model import TeachingModel

MODEL_FILE = "teaching.safetensors"


def load_model(path: str | PathLike[str]) -> TeachingModel:
    """Read the folder that `cies teaching fit` wrote, or the file in it."""
    try:
        file = Path(path, MODEL_FILE) if Path(path).is_dir() else Path(path)
        return TeachingModel.from_bytes(file.read_bytes())
    except FileNotFoundError as error:
        raise BadInput(path, "There is no model here. `cies teaching fit` makes one.") from error
    except OSError as error:
        raise BadInput(path, f"{error.strerror}.") from error
    except ValueError as error:
        raise BadInput(path, str(error)) from error


def write_into(folder: str | PathLike[str], name: str, data: bytes) -> None:
    """An earlier file stays whole until the new one is."""
    partial = Path(folder, f"{name}.partial")
    try:
        partial.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(Path(folder, name))
    except OSError as error:
        raise BadInput(folder, f"Cannot write into this folder: {error.strerror}.") from error
