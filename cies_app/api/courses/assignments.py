"""Setting an assignment, from a preset or as a copy, and changing it after a preview."""

import json
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import serializers as rest

from cies_app import models
from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Counts, Number, Rescored, Sentences, Strict, Time, Whole
from cies_app.api.shapes.decimals import Points
from cies_app.api.shapes.standards import Criteria, Scheme, changed_criteria, changed_scheme
from cies_app.models.assignments import MAX_ATTEMPTS, MAX_PRACTICE_RUNS
from cies_app.services import access
from cies_app.services.assignments import assignments, consequences, removal
from cies_app.services.assignments.forecast import forecast
from cies_app.services.assignments.presets import PRESETS
from cies_app.services.assignments.rewording import with_identities
from cies_app.services.queues.workloads import workloads
from cies_app.services.shared.names import name_for_markers


class Schedule(Strict):
    due_at = Time(required=False, allow_null=True, help_text="Later hand-ins are late.")
    closes_at = Time(required=False, allow_null=True, help_text="Later hand-ins are refused.")
    max_attempts = Whole(1, MAX_ATTEMPTS, required=False, allow_null=True)


class Marking(Strict):
    practice_runs = Whole(0, MAX_PRACTICE_RUNS, required=False)
    anonymous = rest.BooleanField(required=False)
    double_marking = rest.BooleanField(required=False)
    blind_share = Number(min_value=0, max_value=1, required=False)
    tolerance = Points(required=False, help_text="Two marks this far apart give their mean.")
    share_points = rest.BooleanField(required=False, help_text="With students.")


class Assignment(Strict):
    id = rest.UUIDField(read_only=True)
    course = rest.UUIDField(read_only=True)
    title = rest.CharField(required=False, max_length=200)
    instructions = rest.CharField(
        required=False, allow_blank=True, max_length=assignments.MAX_INSTRUCTION_CHARACTERS
    )
    criteria = Criteria(required=False)
    scheme = Scheme(required=False)
    schedule = Schedule(required=False)
    marking = Marking(required=False)
    hidden = rest.BooleanField(required=False, help_text="From students who have not handed in.")


class NewAssignment(Assignment):
    preset = rest.ChoiceField(list(PRESETS), required=False)
    copy_of = rest.UUIDField(required=False, help_text="An assignment that you teach.")


class Change(Assignment):
    confirm = rest.ListField(
        child=rest.ChoiceField(consequences.KINDS),
        max_length=len(consequences.KINDS),
        required=False,
        help_text="What you accept. Without it, a change that would do so is refused with a 409.",
    )


class Saved(Rescored):
    assignment = Assignment()


class Workload(rest.Serializer):
    id = rest.UUIDField(source="assignment.pk")
    title = rest.CharField(source="assignment.title")
    schedule = Schedule(source="assignment")
    hidden = rest.BooleanField(source="assignment.hidden")
    handed_in = rest.IntegerField()
    by_state = Counts()
    open_appeals = rest.IntegerField(source="appeals")


class Preset(rest.Serializer):
    name = rest.CharField()
    label = rest.CharField()
    about = rest.CharField()
    criteria = Criteria()


class Move(rest.Serializer):
    submission = rest.UUIDField()
    student = rest.CharField()
    before = rest.ChoiceField(models.Verdict.values)
    after = rest.ChoiceField(models.Verdict.values)
    reasons = Sentences()


class Forecast(rest.Serializer):
    open = rest.IntegerField(help_text="Unreleased attempts that count and whose verdict shows.")
    blind = rest.IntegerField()
    released = rest.IntegerField()
    unreadable = rest.IntegerField()
    by_model = rest.BooleanField(help_text="A trained model gives the verdicts: none is judged.")
    model_may_differ = rest.BooleanField()
    adds_points = rest.BooleanField(help_text="New and reworded points count as unsure here.")
    is_sample = rest.BooleanField()
    before = Counts()
    after = Counts()
    moves = Move(many=True)


def _changed(draft: assignments.Draft, changes: dict[str, Any]) -> assignments.Draft:
    parts: dict[str, Any] = {
        name: replace(getattr(draft, name), **changes.get(name, {}))
        for name in ("schedule", "marking")
    }
    scheme = changed_scheme(draft.scheme, changes.get("scheme", {}))
    parts["scheme"] = with_identities(scheme, [draft.scheme])
    parts["criteria"] = changed_criteria(draft.criteria, changes.get("criteria", {}))
    texts = {name: changes[name] for name in ("title", "instructions") if name in changes}
    return replace(draft, **texts | parts)


def _starting_point(
    teacher: User, preset: str, copy_of: UUID | None
) -> tuple[assignments.Draft, models.Assignment | None]:
    if copy_of is None:
        return assignments.Draft(criteria=PRESETS[preset or next(iter(PRESETS))].criteria), None
    if preset:
        raise ValidationError(_("Start from a preset or from a copy, but not from both."))
    try:
        original = access.assignment_for(teacher, copy_of)
        return assignments.copy_of(teacher, original), original
    except Http404:
        raise ValidationError({"copy_of": _("You teach no such assignment.")}) from None


def _whole(teacher: User, assignment: models.Assignment) -> dict[str, Any]:
    draft = assignments.draft_of(teacher, assignment)
    return {
        "id": assignment.pk,
        "course": assignment.course.pk,
        "hidden": assignment.hidden,
        **vars(draft),
    }


class Presets(Endpoint):
    @operation(pages=Preset)
    def get(self, user: User) -> Any:
        """What a new assignment can start from."""
        return [{"name": name, **vars(preset)} for name, preset in PRESETS.items()]


class Assignments(Endpoint):
    @operation(Role.TEACHER, pages=Workload)
    def get(self, teacher: User, course: models.Course) -> Any:
        """The course's assignments, and how far each has come."""
        return workloads(teacher, course)

    @operation(Role.TEACHER, takes=NewAssignment, gives=Assignment, creates=True)
    def post(self, teacher: User, course: models.Course, **given: Any) -> Any:
        """Set an assignment. What you leave out comes from the preset or the copy."""
        chosen = given.pop("preset", ""), given.pop("copy_of", None)
        start, original = _starting_point(teacher, *chosen)
        with transaction.atomic():
            parts = vars(_changed(start, given))
            assignment = assignments.set_assignment(teacher, course, **parts, original=original)
            removal.set_hidden(teacher, assignment, given.get("hidden", False))
        return _whole(teacher, assignment)


class OneAssignment(Endpoint):
    @operation(Role.TEACHER, gives=Assignment)
    def get(self, teacher: User, assignment: models.Assignment) -> Any:
        """All that is set."""
        return _whole(teacher, assignment)

    @operation(Role.TEACHER, takes=Change, gives=Saved)
    def patch(self, teacher: User, assignment: models.Assignment, **changes: Any) -> Any:
        """Change what you send. New criteria score unreleased work again."""
        confirmed = changes.get("confirm", ())
        try:
            rescored = assignments.amend(
                teacher, assignment, lambda draft: _changed(draft, changes), confirmed
            )
        except consequences.Unconfirmed as question:
            kinds = json.dumps(sorted({each.kind for each in question.consequences}))
            how = _("To go ahead, send “confirm”: %(kinds)s.") % {"kinds": kinds}
            raise ValidationError(f"{question.message} {how}", code=question.code) from None
        if "hidden" in changes:
            removal.set_hidden(teacher, assignment, changes["hidden"])
        return {"assignment": _whole(teacher, assignment), "rescored": rescored}

    @operation(Role.TEACHER)
    def delete(self, teacher: User, assignment: models.Assignment) -> None:
        """Delete an assignment that holds no recording. Any other is refused with a 409."""
        removal.delete_assignment(teacher, assignment)


class Preview(Endpoint):
    @operation(Role.TEACHER, takes=Change, gives=Forecast)
    def post(self, teacher: User, assignment: models.Assignment, **changes: Any) -> Any:
        """How these changes would move the verdicts. Nothing is saved."""
        draft = _changed(assignments.draft_of(teacher, assignment), changes)
        outlook = forecast(teacher, assignment, draft.criteria)
        moves = [
            {
                "submission": move.submission.pk,
                "student": name_for_markers(move.submission.student, assignment),
                "before": move.submission.verdict,
                "after": move.verdict,
                "reasons": move.reasons,
            }
            for move in outlook.moves
        ]
        return {**vars(outlook), "is_sample": outlook.is_sample, "moves": moves}
