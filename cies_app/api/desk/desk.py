"""One submission as a marker may see it."""

from typing import Any

from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Counts, Person, Sentences
from cies_app.api.shapes.decimals import Points
from cies_app.api.shapes.evidence import Assessment, Span
from cies_app.api.shapes.gradings import Decision, Mark, Seen
from cies_app.api.shapes.standards import Scheme
from cies_app.api.submissions.submissions import Receipt, receipt_of
from cies_app.models import Grade, Submission
from cies_app.services.double_marking import may_mark
from cies_app.services.marking import presence, stale_check
from cies_app.services.marking.grades import proposal_for
from cies_app.services.marking.key_moments import Why, key_moments
from cies_app.services.marking.marker_evidence import evidence_for
from cies_app.services.marking.marks import marks_on
from cies_app.services.queues.queue import next_to_review
from cies_app.services.recordings import progress
from cies_app.services.scoring import is_outdated
from cies_app.services.shared.names import identifier_for_markers, name_for_markers
from cies_app.services.students.drafting import draft_feedback


class Proposal(rest.Serializer):
    grade = rest.ChoiceField(Grade.values, allow_blank=True)
    level = rest.IntegerField(allow_null=True)
    rubric = Counts()
    typed_points = Points(allow_null=True, help_text="To send as `points`, in place of a rubric.")
    points = Points(allow_null=True, help_text="The total that it comes to.")
    obstacle = rest.CharField(help_text="Why it cannot be confirmed as it is. Empty if it can.")


class KeyMoment(Span):
    why = rest.ChoiceField(Why.values)


class Marked(rest.Serializer):
    state = rest.ChoiceField(Submission.State.values, source="submission.state")
    seen = Seen()
    verdict_hidden = rest.BooleanField(source="submission.verdict_hidden")
    decision = Decision(source="submission.decision", allow_null=True)
    marks_given = rest.IntegerField()
    marks = Mark(many=True, help_text="Your own alone, until both are in.")
    may_mark = rest.BooleanField(help_text="It awaits independent marks, and you can give one.")
    next_to_review = rest.UUIDField(allow_null=True)


class Desk(Marked):
    student = rest.CharField(help_text="A name, or a code where names are hidden.")
    identifier = rest.CharField(help_text="Tells namesakes apart, unless names are hidden.")
    receipt = Receipt()
    marker = Person(source="submission.marker", allow_null=True)
    second_marker = Person(source="submission.second_marker", allow_null=True)
    scheme = Scheme()
    proposal = Proposal()
    outdated = rest.BooleanField(help_text="The criteria or the model have changed since.")
    failed_work = Sentences(help_text="The kinds of job that are worth another try.")
    drafted_feedback = rest.CharField(help_text="For the decision, your mark or the proposal.")
    key_moments = KeyMoment(many=True)
    assessment = Assessment(allow_null=True)


class Company(rest.Serializer):
    also_open = Sentences(help_text="The colleagues who have it open.")
    decision = rest.IntegerField(allow_null=True, help_text="The one that stands.")


def marking_of(teacher: User, submission: Submission) -> dict[str, Any]:
    version, marks = submission.assignment.current_criteria(), marks_on(submission)
    return {
        "submission": submission,
        "scheme": version.scheme,
        "seen": stale_check.Seen(submission.assessment_id, submission.decision_id, version.pk),
        "marks_given": len(marks.standing),
        "marks": marks.shown_to(teacher),
        "may_mark": may_mark(teacher, submission, marks),
        "next_to_review": next_to_review(teacher, submission.assignment, submission),
    }


class OneDesk(Endpoint):
    @operation(Role.TEACHER, gives=Desk)
    def get(self, teacher: User, submission: Submission) -> Any:
        """The assessment, its key moments, drafted feedback, and the marks and decision so far."""
        presence.record_view(teacher, submission, "desk")
        marking, result = marking_of(teacher, submission), evidence_for(teacher, submission)
        return {
            **marking,
            "student": name_for_markers(submission.student, submission.assignment),
            "identifier": identifier_for_markers(submission.student, submission.assignment),
            "receipt": receipt_of(teacher, submission),
            "proposal": proposal_for(submission, marking["scheme"]),
            "outdated": bool(result) and not submission.verdict_hidden and is_outdated(submission),
            "failed_work": sorted(progress.failed_work(teacher, submission)),
            "drafted_feedback": draft_feedback(teacher, submission).text,
            "key_moments": key_moments(result) if result else [],
            "assessment": result,
        }


class Presence(Endpoint):
    @operation(Role.TEACHER, gives=Company)
    def put(self, teacher: User, submission: Submission) -> Any:
        """Say that you have it open. Repeat this each minute."""
        names = presence.keep_open(teacher, submission)
        return {"also_open": names, "decision": submission.decision_id}

    @operation(Role.TEACHER)
    def delete(self, teacher: User, submission: Submission) -> None:
        """Say that you have left it."""
        presence.close(teacher, submission)


class TryAgain(Endpoint):
    @operation(Role.TEACHER)
    def post(self, teacher: User, submission: Submission) -> None:
        """Send the work that failed to the workers again."""
        progress.try_again(teacher, submission)
