"""The pictures of a recording's slides, kept as one ZIP that goes wherever the recording goes.

A picture is asked for by its time, so a grade that was released before the slides were read
again still shows the right ones.
"""

import json
from collections.abc import Sequence
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from django.core.files.base import ContentFile

from cies_app.models import Submission
from cies_app.storage import UNREADABLE, private_storage
from grading.assessment import Slide

INDEX = "slides.json"


class Lost(Exception):
    """The file is gone or damaged."""


def packed(slides: Sequence[Slide], pictures: Sequence[bytes]) -> ContentFile:
    listed = [
        {"start": each.start, "end": each.end, "text": each.text, "picture": _name(each.picture)}
        for each in slides
    ]
    with ZipFile(content := BytesIO(), "w") as archive:
        archive.writestr(INDEX, json.dumps(listed, ensure_ascii=False, indent=1))
        for number, picture in enumerate(pictures):
            archive.writestr(_name(number), picture)
    return ContentFile(content.getvalue(), name="slides.zip")


def picture_at(submission: Submission, second: int) -> bytes | None:
    """The JPEG of the slide that is shown for most of that second."""

    def overlap(slide: dict) -> float:
        return min(slide["end"], second + 1) - max(slide["start"], second)

    try:
        with private_storage.open(str(submission.slide_pictures)) as file, ZipFile(file) as archive:
            shown = [each for each in json.loads(archive.read(INDEX)) if second < each["end"]]
            slide = max(shown, key=overlap, default=None)
            return archive.read(slide["picture"]) if slide and overlap(slide) > 0 else None
    except (*UNREADABLE, BadZipFile) as fault:
        raise Lost from fault


def are_whole(submission: Submission) -> bool:
    if not submission.slide_pictures:
        return False
    try:
        with private_storage.open(str(submission.slide_pictures)) as file, ZipFile(file) as archive:
            return archive.testzip() is None
    except (*UNREADABLE, BadZipFile):
        return False


def _name(number: int) -> str:
    return f"{number + 1:03}.jpg"
