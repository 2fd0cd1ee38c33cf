"""The one folder that holds pretrained models, filled safely by several processes at once."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from grading.errors import ModelsUnavailable


def cache_folder() -> Path:
    return Path(os.environ.get("CIES_MODELS") or user_cache_path("cies") / "models")


def cached_model(name: str, prepare: Callable[[Path], None]) -> Path:
    """The folder of that name, which `prepare` fills the first time. It appears only when whole."""
    folder = cache_folder() / name
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{name}.lock")):
            if not folder.is_dir():
                print(f"Preparing the model {name}; this happens once.", file=sys.stderr)
                partial = folder.with_name(f"{name}.partial")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                prepare(partial)
                partial.rename(folder)
    except Exception as error:
        raise ModelsUnavailable(
            f"The model {name} could not be prepared in {folder.parent} ({error}). "
            "For a machine without a network, run `cies models fetch` on another and copy "
            "that folder."
        ) from error
    return folder


@contextmanager
def damage_explained() -> Iterator[None]:
    """Round a model's loading: a broken copy or a power cut can leave a folder that looks whole."""
    try:
        yield
    except ModelsUnavailable:
        raise
    except Exception as error:
        raise ModelsUnavailable(
            f"A model could not be loaded ({error}). If its files in {cache_folder()} are damaged, "
            "delete them, and fetch or copy them again."
        ) from error
