"""Watches a recording's frames for the presenter, in one pass."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grading.assessment import Region
from grading.media.condition import Condition
from grading.media.frames import Frame
from grading.vision.candidates import Candidates, Choice, has_rival
from grading.vision.framing import CROP_PIXELS
from grading.vision.geometry import Box
from grading.vision.gestures import Gestures
from grading.vision.liveness import EVIDENCE_SECONDS, LONGEST_FRAME_SECONDS, STILLNESS_SECONDS
from grading.vision.quality.freezing import Freezes, Stillness, frozen_stretches
from grading.vision.quality.picture import SOFT_DETAIL, face_fault, picture_condition, scene_fault
from grading.vision.screens import Source, find_slides, source_of
from grading.vision.seconds import Look, signals_by_second
from grading.vision.signals import LOOKS_PER_SECOND
from grading.vision.slides import Slides
from grading.vision.tracking import Sighting, Track
from grading.vision.view import View

# Who the presenter is at a time rests on this much of the picture before it, and after it.
RUN_UP_SECONDS, RUN_OUT_SECONDS = STILLNESS_SECONDS + EVIDENCE_SECONDS, EVIDENCE_SECONDS + 0.5

OnCrop = Callable[[float, np.ndarray], None]


@dataclass(frozen=True)
class Glance:
    """One look while its frame is at hand, and so with the presenter as known by then."""

    frame: Frame
    bounds: Box
    thumbnail: np.ndarray
    faces: list[Sighting]
    presenter: Sighting | None


OnGlance = Callable[[Glance], None]


@dataclass(frozen=True)
class Sightings:
    """Each of `PICTURE_SIGNALS` for each second, NaN where not measured, and the typical crop."""

    signals: dict[str, np.ndarray]
    region: Region | None
    condition: Condition


@dataclass(frozen=True)
class Observed:
    """What one block of a recording showed."""

    looks: list[Look]
    step: float  # the seconds that each look stands for
    stillness: Stillness


def observe(
    frames: Iterable[Frame],
    per_second: float,
    on_crop: OnCrop | None = None,
    crops_per_second: float = 1,
    bits_per_second: float = math.inf,
    within: tuple[float, float] = (0, math.inf),
    on_glance: OnGlance | None = None,
) -> Observed:
    """Measure the presenter in frames that come `per_second`, and hand out crops in time order.

    Frames beyond `LOOKS_PER_SECOND` only serve for crops, so each profile measures the same.
    Those that are not `within` only serve to tell who the presenter is.
    """
    start, end = within
    watcher = _Watcher(on_crop, on_glance, bits_per_second, start)
    for frame in frames:
        instant = round(frame.time * per_second)
        wants_crops = on_crop is not None and start <= frame.time < end
        watcher.see(
            frame,
            look=_is_due(instant, LOOKS_PER_SECOND / per_second),
            crop=wants_crops and _is_due(instant, crops_per_second / per_second),
        )
    watcher.decide_until(math.inf)
    new_slides = set(watcher.slides.changes)
    looks = [
        replace(look, new_slide=look.time in new_slides)
        for look in watcher.looks
        if start <= look.time < end
    ]
    return Observed(looks, 1 / min(per_second, LOOKS_PER_SECOND), watcher.freezes.stillness())


def sum_up(blocks: Sequence[Observed], seconds: int) -> Sightings:
    """What a whole recording showed, from its blocks in order."""
    looks = [look for block in blocks for look in block.looks]
    slides = find_slides([look.source for look in looks], [look.face_moves for look in looks])
    looks = [
        replace(look, presenter=None, fault=None) if is_slide else look
        for look, is_slide in zip(looks, slides, strict=True)
    ]
    crops = [look.presenter.crop for look in looks if look.presenter]
    still = frozen_stretches(block.stillness for block in blocks)
    condition = picture_condition(looks, blocks[0].step, still)
    return Sightings(signals_by_second(looks, seconds), _typical(crops), condition)


def _is_due(instant: int, share: float) -> bool:
    """True for that share of the instants, evenly spread and beginning with the first."""
    return math.floor(round(instant * share, 6)) > math.floor(round((instant - 1) * share, 6))


def _typical(crops: list[Box]) -> Region | None:
    """The crop nearest the median, which unlike the median itself was really cut."""
    if not crops:
        return None
    rows = np.array([(crop.x, crop.y, crop.width) for crop in crops])
    x, y, side = map(round, rows[np.abs(rows - np.median(rows, axis=0)).sum(axis=1).argmin()])
    return Region(x, y, side, side)


@dataclass(frozen=True)
class _Undecided:
    time: float
    picture: Box
    thumbnail: np.ndarray | None  # at a look
    seen: dict[Track, Sighting]
    crops: dict[Track, np.ndarray]
    faults: dict[Track | None, str | None]  # by who turns out to be the presenter

    def as_look(self, track: Track | None) -> Look:
        presenter, fault = self.seen[track] if track else None, self.faults.get(track)
        source: Source = "unknown" if presenter or fault else "screen"
        if track and presenter and track.is_live(self.time):
            source = source_of(presenter.panel, self.picture, presenter.fills_picture)
        return Look(
            self.time,
            presenter,
            self.picture.height,
            fault,
            source=source,
            face_moves=any(each.motion > 0 for each in self.seen.values()),
            has_rival=track is not None and has_rival(track, self.seen, self.time),
        )


class _Watcher:
    """Names the presenter a few seconds late, since it takes that long to tell one from a photo."""

    def __init__(
        self,
        on_crop: OnCrop | None,
        on_glance: OnGlance | None,
        bits_per_second: float,
        start: float,
    ) -> None:
        self.looks: list[Look] = []
        self.freezes = Freezes(start)
        self.slides = Slides()
        self._bits_per_second = bits_per_second
        self._faults: dict[Track | None, str | None] = {}
        self._gain = 1.0
        self._on_crop, self._on_glance = on_crop, on_glance
        self._presenter: Sighting | None = None
        self._candidates = Candidates()
        self._gestures = Gestures()
        self._first_choice, self._final_choice = Choice(), Choice()
        self._seen: dict[Track, Sighting] = {}
        self._seen_holds_until = -math.inf
        self._undecided: deque[_Undecided] = deque()

    def see(self, frame: Frame, look: bool, crop: bool) -> None:
        view = View(frame).with_gain(self._gain)
        if not frame.repeated:
            self._seen_holds_until = -math.inf
        if look and frame.time >= self._seen_holds_until:
            view = self._candidates.expose(view)
            self._gain = view.gain
            self._look(view)
            self._seen_holds_until = frame.time + LONGEST_FRAME_SECONDS
        crops = {
            track: view.close_up(sighting.crop, CROP_PIXELS)
            for track, sighting in self._seen.items()
            if crop and (sighting.fills_picture or track.liveness.may_be_live(frame.time))
        }
        thumbnail = view.recorded_thumbnail if look else None
        if self._on_glance and thumbnail is not None:
            faces = [sighting for track, sighting in self._seen.items() if track.is_face]
            self._on_glance(Glance(frame, view.bounds, thumbnail, faces, self._presenter))
        self._undecided.append(
            _Undecided(frame.time, view.bounds, thumbnail, self._seen, crops, self._faults)
        )
        self.decide_until(frame.time - EVIDENCE_SECONDS)

    def decide_until(self, time: float) -> None:
        while self._undecided and self._undecided[0].time <= time:
            instant = self._undecided.popleft()
            track = self._final_choice.among(instant.seen, instant.time)
            if instant.thumbnail is not None:
                look = instant.as_look(track)
                self.looks.append(look)
                self.slides.look(instant.time, instant.thumbnail, instant.picture, look.presenter)
            if self._on_crop and track in instant.crops:
                self._on_crop(instant.time, instant.crops[track])

    def _look(self, view: View) -> None:
        self._seen = self._candidates.look(view)
        # The frame is gone by the final choice, so gestures go by the choice so far.
        track = self._first_choice.among(self._seen, view.time)
        gesturing = self._gestures.look(view, self._seen[track] if track else None)
        if track:
            self._seen[track] = replace(self._seen[track], gesturing=gesturing)
        self._presenter = self._seen[track] if track else None
        self.freezes.look(view, self._seen[track].face if track else None)
        self._faults = self._find_faults(view, has_presenter=track is not None)

    def _find_faults(self, view: View, has_presenter: bool) -> dict[Track | None, str | None]:
        def bits(seen: Sighting) -> float:
            return self._bits_per_second if seen.fills_picture else math.inf

        faults: dict[Track | None, str | None] = {
            track: face_fault(view, seen.face, seen.panel, bits(seen))
            for track, seen in self._seen.items()
        }
        if not has_presenter:
            # A face that moves may be a presenter too poorly shown to be told from a photo.
            unclear = (
                face_fault(view, seen.face, seen.panel, bits(seen), SOFT_DETAIL)
                for seen in self._seen.values()
                if seen.motion > 0
            )
            faults[None] = next(filter(None, unclear), None) or scene_fault(view)
        return faults
