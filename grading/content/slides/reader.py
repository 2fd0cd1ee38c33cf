"""Reads the stills of one block, within an allowance, and nothing that it has read before."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from grading.content.slides import ocr
from grading.content.slides.layout import Line
from grading.content.slides.stills import MOVED_LEVELS, Still
from grading.content.slides.thumbnails import SUBTITLES_FROM, Thumbnail, is_slight
from grading.runtime.progress import Progress
from grading.vision.geometry import Box

READ_PIXELS, PICTURE_PIXELS, JPEG_QUALITY = 1920, 1280, 80
MARGIN_PIXELS = 6  # of the thumbnail, round all that is drawn
MAX_PICTURES = 300  # of a recording, spread over its length
SPARE_PICTURES = 5
# Work is counted in characters, of which finding a picture's lines costs as much as a hundred.
WORK_OF_A_PICTURE, MAX_WORK_ON_A_PICTURE = 100, 2500
WORK_AT_ONCE, WORK_PER_SECOND = 20_000, 100
CHARACTERS_IN_A_SQUARE = 2.5  # of a line's height
SAME_LINE_HEIGHTS = 0.4
SUBTITLE_CHANGES = 2


@dataclass(frozen=True, eq=False)
class Reading:
    thumbnail: Thumbnail
    # In shares of the picture's height.
    lines: list[Line]
    jpeg: np.ndarray


@dataclass(frozen=True)
class Showing:
    start: float
    end: float
    reading: int


@dataclass(frozen=True)
class Shown:
    readings: list[Reading]
    showings: list[Showing]


class Reader:
    def __init__(self, block: range, recording_seconds: float, progress: Progress) -> None:
        self.shown = Shown([], [])
        self._block = block
        self._pictures_per_second = MAX_PICTURES / max(recording_seconds, 1)
        self._progress = progress
        self._work = 0.0

    def add(self, still: Still) -> None:
        start, end = max(still.start, self._block.start), min(still.end, self._block.stop)
        if start >= end or is_slight(still.last.drawn & still.last.watched):
            return
        readings = self.shown.readings
        changes = [np.count_nonzero(each.thumbnail.changes_to(still.last)) for each in readings]
        index = int(np.argmin(changes)) if readings else 0
        nearest = readings[index] if readings else None
        if nearest is None or not is_slight(nearest.thumbnail.changes_to(still.last)):
            if not self._can_afford(end - self._block.start):
                return
            index = len(readings)
            with self._progress.timed("slides"):
                readings.append(self._read(still, nearest))
        self.shown.showings.append(Showing(start, end, index))

    def _can_afford(self, seconds: float) -> bool:
        pictures = SPARE_PICTURES + self._pictures_per_second * seconds
        work = WORK_AT_ONCE + WORK_PER_SECOND * seconds
        return len(self.shown.readings) < pictures and self._work < work

    def _read(self, still: Still, nearest: Reading | None) -> Reading:
        rgb, thumbnail = still.frame.rgb(READ_PIXELS), still.last
        known = _unchanged_lines(nearest, thumbnail) if nearest else []
        boxes = (box for box in _boxes(rgb, thumbnail) if not _is_overlaid(box, still))
        lines, work = [], float(WORK_OF_A_PICTURE)
        # The largest first, in case there is too much to read.
        for box in sorted(boxes, key=lambda box: -box.height):
            if same := next((line for line in known if _is_same_place(line.box, box)), None):
                lines.append(same)
            elif work < MAX_WORK_ON_A_PICTURE:
                work += CHARACTERS_IN_A_SQUARE * box.width / box.height
                lines.append(Line(ocr.read_line(box.scaled(len(rgb)).part_of(rgb)), box))
        self._work += work
        picture = cv2.cvtColor(still.frame.rgb(PICTURE_PIXELS), cv2.COLOR_RGB2BGR)
        options = [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
        return Reading(thumbnail, lines, cv2.imencode(".jpg", picture, options)[1].ravel())


def _boxes(rgb: np.ndarray, thumbnail: Thumbnail) -> list[Box]:
    """The lines, in shares of the picture's height. Empty margins are not searched."""
    x, y, width, height = cv2.boundingRect(thumbnail.drawn.astype(np.uint8))
    by = MARGIN_PIXELS
    area = Box(x - by, y - by, width + 2 * by, height + 2 * by)
    area = area.scaled(len(rgb) / len(thumbnail.grey)).within(Box(0, 0, rgb.shape[1], len(rgb)))
    found = ocr.find_lines(area.part_of(rgb))
    return [replace(b, x=b.x + area.x, y=b.y + area.y).scaled(1 / len(rgb)) for b in found]


def _is_overlaid(box: Box, still: Still) -> bool:
    """A name in the presenter's inset, a subtitle or a clock is not the slide's."""
    if any(inset.contains(box.scaled(still.frame.height).centre) for inset in still.insets):
        return True
    changes = box.scaled(len(still.rewritten)).part_of(still.rewritten)
    is_low = box.centre[1] > SUBTITLES_FROM
    return is_low and 2 * int(np.count_nonzero(changes >= SUBTITLE_CHANGES)) > changes.size


def _unchanged_lines(reading: Reading, now: Thumbnail) -> list[Line]:
    moved = cv2.absdiff(reading.thumbnail.grey, now.grey) > MOVED_LEVELS
    return [line for line in reading.lines if not line.box.scaled(len(moved)).part_of(moved).any()]


def _is_same_place(one: Box, other: Box) -> bool:
    apart = (one.x - other.x, one.y - other.y, one.right - other.right, one.bottom - other.bottom)
    return max(map(abs, apart)) <= SAME_LINE_HEIGHTS * one.height
