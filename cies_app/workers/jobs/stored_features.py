"""Storing and reading a submission's features, and finding those that an earlier engine made."""

import time
from dataclasses import replace

from django.core.files.base import ContentFile
from safetensors import SafetensorError

import grading
from cies_app.models import Job, Submission
from cies_app.services.recordings import rebuilding, slide_pictures
from cies_app.storage import UNREADABLE, private_storage

# Only an upgrade makes features out of date, so after a search in vain there is no hurry.
SECONDS_BETWEEN_SEARCHES = 3600


def read(name: str) -> "grading.Features | None":
    """None if they are lost or unreadable."""
    try:
        with private_storage.open(name) as file:
            return grading.Features.from_bytes(file.read())
    except (*UNREADABLE, SafetensorError, KeyError, ValueError):
        return None


def to_rebuild(submission: Submission) -> "grading.Features | None":
    """As `read`, but slides whose pictures are lost count as out of date."""
    features = read(str(submission.features))
    if features is None or not features.slides or slide_pictures.are_whole(submission):
        return features
    return replace(features, made_by=features.made_by | {"slides": ""})


def files_of(features: "grading.Features") -> dict[str, ContentFile]:
    """By the submission's fields. Pictures may show the student, and features outlast the video."""
    stored = replace(features, slide_pictures=()).to_bytes()
    files = {"features": ContentFile(stored, name="features")}
    if pictures := [picture.tobytes() for picture in features.slide_pictures]:
        files["slide_pictures"] = slide_pictures.packed(features.slides, pictures)
    return files


class Updater:
    """Asks for one course at a time, so that the line stays short and each can soon retrain."""

    def __init__(self) -> None:
        self._resting_until = 0.0

    def __call__(self) -> None:
        under_way = Job.objects.filter(kind=Job.Kind.REBUILD, state__in=Job.UNFINISHED)
        if time.monotonic() < self._resting_until or under_way.exists():
            return
        outdated = rebuilding.outdated()
        if course := outdated.values_list("assignment__course", flat=True).first():
            rebuilding.rebuild_features(outdated.filter(assignment__course=course))
        else:
            self._resting_until = time.monotonic() + SECONDS_BETWEEN_SEARCHES
