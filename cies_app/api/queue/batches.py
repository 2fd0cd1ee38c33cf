"""Confirming, releasing and assigning many hand-ins: first a summary, and then the change."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Counts, PersonKey, Strict
from cies_app.api.queue.queue import Filters
from cies_app.api.shapes.gradings import Seen
from cies_app.models import Assignment, Grade, Submission
from cies_app.services.queues import batches, bulk, markers
from cies_app.services.queues.selection import Selection
from cies_app.services.shared.names import identifier_for_markers, name_for_markers

MAX_MARKERS = 100


def _keys(**options: Any) -> rest.ListField:
    return rest.ListField(
        child=rest.UUIDField(), min_length=1, max_length=bulk.MAX_AT_ONCE, **options
    )


class Chosen(Strict):
    action = rest.ChoiceField(["confirm", "release"])
    filters = Filters(required=False)
    submissions = _keys(required=False, help_text="In place of `filters`.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("filters") and "submissions" in given:
            raise rest.ValidationError(_("Send filters or submissions, but not both."))
        return given


class Line(Strict):
    id = rest.UUIDField()
    seen = Seen()
    student = rest.CharField(read_only=True)
    identifier = rest.CharField(read_only=True)
    grade = rest.ChoiceField(Grade.values, read_only=True)
    label = rest.CharField(read_only=True, help_text="The level of the scale, or else the grade.")


class LeftOut(rest.Serializer):
    id = rest.UUIDField()
    student = rest.CharField()
    identifier = rest.CharField()
    cause = rest.CharField()


class Summary(rest.Serializer):
    by_label = Counts()
    lines = Line(many=True)
    left_out = LeftOut(many=True)
    unlisted = rest.IntegerField(help_text="In neither list, since both have a limit.")


class Lines(Strict):
    lines = Line(many=True, max_length=bulk.MAX_AT_ONCE, help_text="From a summary.")


class Confirmation(Lines):
    release = rest.BooleanField(default=False)


class Outcome(rest.Serializer):
    done = rest.ListField(child=rest.UUIDField())
    skipped = LeftOut(many=True)


class Places(Strict):
    submissions = _keys()
    marker = PersonKey(allow_null=True)
    second_marker = PersonKey(allow_null=True, default=None)


class Shares(Strict):
    submissions = _keys()
    markers = rest.ListField(child=PersonKey(), max_length=MAX_MARKERS)


class Assigned(rest.Serializer):
    assigned = rest.IntegerField()


def _named(submission: Submission) -> dict[str, Any]:
    name = name_for_markers(submission.student, submission.assignment)
    identifier = identifier_for_markers(submission.student, submission.assignment)
    return {"id": submission.pk, "student": name, "identifier": identifier}


def _with_causes(rows: Sequence[tuple[Submission, str]]) -> list[dict[str, Any]]:
    return [{**_named(submission), "cause": cause} for submission, cause in rows]


def _told(outcome: bulk.Outcome) -> dict[str, Any]:
    return {"done": [each.pk for each in outcome.done], "skipped": _with_causes(outcome.skipped)}


class Summarise(Endpoint):
    @operation(Role.TEACHER, takes=Chosen, gives=Summary)
    def post(self, teacher: User, assignment: Assignment, action: str, **chosen: Any) -> Any:
        """What confirming or releasing in bulk would do. Nothing changes."""
        summarise = batches.to_release if action == "release" else batches.to_confirm
        selection = Selection(**chosen.get("filters", {}))
        summary = summarise(teacher, assignment, selection, chosen.get("submissions", ()))
        return {
            "by_label": Counter(line.label for line in summary.lines),
            "lines": [{**vars(line), **_named(line.submission)} for line in summary.lines],
            "left_out": _with_causes(summary.left_out),
            "unlisted": summary.unlisted,
        }


class Confirm(Endpoint):
    @operation(Role.TEACHER, takes=Confirmation, gives=Outcome)
    def post(self, teacher: User, assignment: Assignment, lines: list[Any], release: bool) -> Any:
        """Make each verdict your grade. What has changed since the summary is skipped."""
        seen = {line["id"]: line["seen"] for line in lines}
        return _told(batches.confirm(teacher, assignment, seen, and_release=release))


class Release(Endpoint):
    @operation(Role.TEACHER, takes=Lines, gives=Outcome)
    def post(self, teacher: User, assignment: Assignment, lines: list[Any]) -> Any:
        """Release each grade. What has changed since the summary is skipped."""
        seen = {line["id"]: line["seen"] for line in lines}
        return _told(batches.release(teacher, assignment, seen))


class Assign(Endpoint):
    @operation(Role.TEACHER, takes=Places, gives=Assigned)
    def post(
        self, teacher: User, assignment: Assignment, submissions: list[UUID], **places: str | None
    ) -> Any:
        """Set both markers of these submissions. Null empties a place."""
        chosen = {
            place: key and markers.marker_for(teacher, assignment.course, key)
            for place, key in places.items()
        }
        return {"assigned": markers.assign(teacher, assignment, submissions, **chosen)}


class Share(Endpoint):
    @operation(Role.TEACHER, takes=Shares, gives=Assigned)
    def post(self, teacher: User, assignment: Assignment, **given: Any) -> Any:
        """Deal out evenly those of these submissions that nobody has marked."""
        keys = dict.fromkeys(given["markers"])
        chosen = [markers.marker_for(teacher, assignment.course, key) for key in keys]
        return {"assigned": markers.share_evenly(teacher, assignment, given["submissions"], chosen)}
