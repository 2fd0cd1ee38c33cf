"""The caller's errors, kept apart from faults: the first are final, the second worth a retry."""

from os import PathLike


class BadInput(Exception):
    """A file that cannot be used as given. Trying again will not help."""

    def __init__(self, file: str | PathLike[str], cause: str) -> None:
        super().__init__(str(file), cause)
        self.file = str(file)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.file}: {self.cause}"


class RefusedRecording(BadInput):
    """Not a usable recording. The cause is a sentence for the student and names no path."""


class StalePlan(ValueError):
    """A plan and its blocks do not belong together, or to this version. Planning again helps."""


class ModelsUnavailable(Exception):
    """A pretrained model could not be fetched or loaded: a fault of the machine."""
