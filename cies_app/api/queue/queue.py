"""An assignment's hand-ins as a teacher works through them, and who has not handed in."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.courses.allowances import Extension
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import (
    Account,
    Counts,
    Paged,
    PageNumber,
    Person,
    Sentences,
    Strict,
    Time,
)
from cies_app.api.shapes.gradings import BriefGrade
from cies_app.models import Assignment, Submission, Verdict
from cies_app.models.review.queue_entries import BLIND
from cies_app.models.submissions import QUEUE_STATES
from cies_app.services.queues import queue
from cies_app.services.queues.missing import missing_from
from cies_app.services.queues.selection import LONGEST_SEARCH, ORDERS, Selection
from cies_app.services.shared.names import identifier_for_markers, name_for_markers

STATES = [each.value for each in QUEUE_STATES]
VERDICTS = [*Verdict.values, BLIND]
FLAGS = ("look_closely", "has_problems", "late")


class Filters(Strict):
    search = rest.CharField(required=False, allow_blank=True, max_length=LONGEST_SEARCH)
    state = rest.ChoiceField(STATES, required=False)
    verdict = rest.ChoiceField(VERDICTS, required=False)
    look_closely = rest.BooleanField(required=False)
    has_problems = rest.BooleanField(required=False)
    late = rest.BooleanField(required=False)
    appealed = rest.BooleanField(required=False)
    to_moderate = rest.BooleanField(required=False)
    marker = rest.CharField(required=False, max_length=255, help_text="A key, or `nobody`.")
    every_attempt = rest.BooleanField(required=False, help_text="Not only those that count.")
    sort = rest.ChoiceField([sign + name for name in ORDERS for sign in ("", "-")], required=False)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        # `Selection` reads false as "either", which here would pass for "only those without".
        for name in (*FLAGS, "appealed", "to_moderate"):
            if given.get(name) is False:
                raise rest.ValidationError({name: _("Send true, or leave this filter out.")})
        return given


class QueueQuery(PageNumber, Filters):
    pass


class Listed(rest.Serializer):
    id = rest.UUIDField()
    student = rest.SerializerMethodField(help_text="A name, or a code where names are hidden.")
    identifier = rest.SerializerMethodField(
        help_text="Tells namesakes apart, unless names are hidden."
    )
    attempt = rest.IntegerField()

    def get_student(self, submission: Submission) -> str:
        return name_for_markers(submission.student, submission.assignment)

    def get_identifier(self, submission: Submission) -> str:
        return identifier_for_markers(submission.student, submission.assignment)


class QueueRow(Listed):
    handed_in_at = Time()
    state = rest.ChoiceField(STATES, source="queue_entry.state")
    late = rest.BooleanField()
    counts = rest.BooleanField()
    synthetic = rest.BooleanField()
    # From the queue entry, which holds nothing of a hidden verdict.
    verdict = rest.ChoiceField(VERDICTS, source="queue_entry.verdict", allow_blank=True)
    doubt = rest.FloatField(source="queue_entry.doubt")
    look_closely = rest.BooleanField(source="queue_entry.look_closely")
    has_problems = rest.BooleanField(source="queue_entry.has_problems")
    decision = BriefGrade(allow_null=True)
    marker = Person(allow_null=True)
    second_marker = Person(allow_null=True)
    marks_given = rest.IntegerField(allow_null=True)
    appealed = rest.BooleanField()
    rescoring = rest.BooleanField()
    analysed_share = rest.FloatField(allow_null=True)
    open_by = Sentences(help_text="The colleagues who have it open.")


class QueueCounts(rest.Serializer):
    """Each within the other filters, so that it is the count that choosing it gives."""

    state = Counts()
    verdict = Counts()
    look_closely = rest.IntegerField()
    has_problems = rest.IntegerField()
    late = rest.IntegerField()


class QueuePage(Paged):
    counts = QueueCounts()
    open_appeals = rest.IntegerField()
    next_to_review = rest.UUIDField(allow_null=True)
    results = QueueRow(many=True)


class Absent(rest.Serializer):
    student = Account()
    email = rest.CharField()
    extension = Extension(allow_null=True)
    refused = rest.BooleanField(help_text="They sent a file, which could not be used.")


class MissingPage(Paged):
    results = Absent(many=True, help_text="Empty where names are hidden.")


class Queue(Endpoint):
    @operation(Role.TEACHER, query=QueueQuery, gives=QueuePage)
    def get(self, teacher: User, assignment: Assignment, page: int, **filters: Any) -> Any:
        """The hand-ins, those to look at closely first."""
        found = queue.queue_of(teacher, assignment, Selection(**filters), page)
        states, verdicts = found.counts.by("state"), found.counts.by("verdict")
        return {
            **self.around(found.page, page),
            "counts": {
                "state": {name: states[name] for name in STATES},
                "verdict": {name: verdicts[name] for name in VERDICTS},
                **{name: found.counts.by(name)[True] for name in FLAGS},
            },
            "open_appeals": found.appeals,
            "next_to_review": queue.next_to_review(teacher, assignment),
            "results": found.rows,
        }


class Missing(Endpoint):
    @operation(Role.TEACHER, query=PageNumber, gives=MissingPage)
    def get(self, teacher: User, assignment: Assignment, page: int) -> Any:
        """Who has not handed in."""
        missing = missing_from(teacher, assignment, page)
        return {**self.around(missing.page, page), "results": missing.rows}
