"""The faces in view that may be the presenter, and the choice among them."""

import math
from collections.abc import Collection

from grading.vision.detection.faces import Face
from grading.vision.detection.search import Search
from grading.vision.exposure import exposed, into_shadows
from grading.vision.geometry import Box
from grading.vision.liveness import STILLNESS_SECONDS
from grading.vision.tracking import Sighting, Track, alike_in_size
from grading.vision.view import View

MAX_TRACKS = 8
SAME_PLACE_WIDTHS = 0.6
STEP_WIDTHS = 3.0  # how far a lost face may have moved
GLANCE_SECONDS = 5.0  # between searches while a presenter is in view
TAKEOVER_GROWTH = 1.5
SHADOW_SEARCH_SECONDS = 2.0


class Candidates:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._search = Search()
        self._glanced_at = -math.inf
        self._shadow_search = Search()
        self._shadows_searched_at = -math.inf
        self._gain = 1.0

    def expose(self, recorded: View) -> View:
        """The view as bright as the likeliest face needs it, or one that only then shows."""
        face = self._tracks[0].face if self._tracks else None
        view = exposed(recorded, face, self._gain)
        if not self._has_live_face(view.time) and (hidden := self._face_in_shadows(view)):
            view = max(view, exposed(recorded, hidden, self._gain), key=lambda each: each.gain)
        self._gain = view.gain
        return view

    def look(self, view: View) -> dict[Track, Sighting]:
        for track in self._tracks:
            track.follow(view)
        self._tracks = [track for track in self._tracks if not track.is_gone(view.time)]
        if not self._has_live_face(view.time) or view.time - self._glanced_at >= GLANCE_SECONDS:
            self._glanced_at = view.time
            self._take_up(view, self._search.glance(view))
        if not self._has_live_face(view.time):
            self._take_up(view, self._search.sweep(view))
        self._tracks.sort(
            key=lambda track: (not track.is_live(view.time), -track.liveness.last_reshaped)
        )
        del self._tracks[MAX_TRACKS:]
        return {track: track.sighting for track in self._tracks if track.sighting}

    def _face_in_shadows(self, view: View) -> Box | None:
        if view.time - self._shadows_searched_at < SHADOW_SEARCH_SECONDS:
            return None
        self._shadows_searched_at = view.time
        if any(track.sighting and track.liveness.may_be_live(view.time) for track in self._tracks):
            return None
        lifted = into_shadows(view)
        faces = self._shadow_search.anywhere(lifted) if lifted else []
        return faces[0].box if faces else None

    def _has_live_face(self, time: float) -> bool:
        return any(track.sighting and track.is_live(time) for track in self._tracks)

    def _take_up(self, view: View, faces: list[Face]) -> None:
        for face in faces:
            if self._near(face, SAME_PLACE_WIDTHS, in_sight=True):
                continue
            lost = self._near(face, STEP_WIDTHS, in_sight=False)
            track = lost or Track(view, face)
            track.follow(view, face)
            if track.sighting and not lost:
                self._tracks.append(track)

    def _near(self, face: Face, widths: float, in_sight: bool) -> Track | None:
        near = (
            track
            for track in self._tracks
            if bool(track.sighting) == in_sight
            and track.face.widths_from(face.box) <= widths
            and (in_sight or alike_in_size(track.face, face.box))
        )
        return next(near, None)


def has_rival(presenter: Track, seen: dict[Track, Sighting], time: float) -> bool:
    """Whether another person has a panel of their own, or is about as near the camera."""
    chosen = seen[presenter]
    return any(
        not chosen.panel.contains(other.face.centre)
        or other.face.width * TAKEOVER_GROWTH > chosen.face.width
        for track, other in seen.items()
        if track.is_live(time) and chosen.face.widths_from(other.face) > SAME_PLACE_WIDTHS
    )


class Choice:
    """Picks the presenter at each look in turn, and stays with them."""

    def __init__(self) -> None:
        self._presenter: Track | None = None
        self._inset_at = -math.inf

    def among(self, seen: dict[Track, Sighting], time: float) -> Track | None:
        live = [track for track in seen if track.is_live(time)]
        if live:
            self._presenter = self._prefer(live, seen)
            if not seen[self._presenter].fills_picture:
                self._inset_at = time
            return self._presenter
        # A still face that fills the picture is a slide if the presenter has just been elsewhere.
        filling = [track for track in seen if track.is_face and seen[track].fills_picture]
        if filling and time - self._inset_at > STILLNESS_SECONDS:
            return self._prefer(filling, seen)
        return None

    def _prefer(self, tracks: Collection[Track], seen: dict[Track, Sighting]) -> Track:
        """The presenter so far, unless someone in the same panel is much nearer the camera."""
        largest = max(tracks, key=lambda track: seen[track].face.width)
        if self._presenter is None or self._presenter not in tracks:
            return largest
        held, rival = seen[self._presenter], seen[largest]
        nearer = rival.face.width >= TAKEOVER_GROWTH * held.face.width
        return largest if nearer and held.panel.contains(rival.face.centre) else self._presenter
