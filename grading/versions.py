"""The versions of the parts that an analysis uses today."""

from collections.abc import Mapping
from os import PathLike

from grading.features.provenance import MadeBy, part_versions


def current_parts(oral_model: str | PathLike[str] | None = None) -> MadeBy:
    """What an analysis records today. A school's own oral scorer is a version of its own."""
    # Here, so that reading a model's card loads no scipy.
    from grading.oral.scorer import load_scorer

    made_by = part_versions()
    return made_by | {"oral": f"{made_by['oral']} {load_scorer(oral_model).version}"}


def outdated(made_by: Mapping[str, str], current: Mapping[str, str] | None = None) -> set[str]:
    """The parts that are missing, or that were made by another model or version."""
    return {name for name, now in (current or current_parts()).items() if made_by.get(name) != now}
