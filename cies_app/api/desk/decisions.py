"""Deciding on one submission, marking it as one of two, and releasing it."""

from typing import Any
from uuid import UUID

from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.desk.desk import Marked, marking_of
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Strict, Whole
from cies_app.api.shapes.decimals import Points
from cies_app.api.shapes.gradings import Seen
from cies_app.models import Decision, Grade, Submission
from cies_app.services import access, double_marking, review
from cies_app.services.marking import grades
from cies_app.services.marking.totals.scored_comments import MAX_SCORED_COMMENTS
from cies_app.services.release import release_to_student

How = Decision.How


class AsSeen(Strict):
    seen = Seen()


class NewMark(AsSeen):
    grade = rest.ChoiceField(Grade.values, allow_blank=True, required=False)
    level = Whole(allow_null=True, required=False, help_text="With a scale: the grade follows it.")
    rubric = rest.DictField(child=Whole(), required=False, help_text="A level by each row's key.")
    points = Points(
        source="typed_points",
        allow_null=True,
        required=False,
        help_text="In place of the rubric's sum. The next two and any late penalty come on top.",
    )
    adjustment = Points(required=False)
    scored_comments = rest.ListField(
        source="comment_keys",
        child=Whole(),
        max_length=MAX_SCORED_COMMENTS,
        required=False,
        help_text="The id of each deduction and bonus that applies.",
    )
    reason = rest.CharField(
        allow_blank=True,
        required=False,
        max_length=grades.MAX_REASON_CHARACTERS,
        help_text="Needed for any grade but one proposed in sight. The student reads it.",
    )
    comment = rest.CharField(
        allow_blank=True, required=False, max_length=grades.MAX_FEEDBACK_CHARACTERS
    )
    how = rest.ChoiceField([How.WATCHED.value, How.UNWATCHED.value], default=How.UNWATCHED.value)


class CommentChoice(rest.DictField):
    child = rest.BooleanField()

    def to_internal_value(self, data: Any) -> dict[UUID, bool]:
        chosen = super().to_internal_value(data)
        return {rest.UUIDField().to_internal_value(key): each for key, each in chosen.items()}


class ToRelease(AsSeen):
    comments = CommentChoice(
        required=False,
        help_text="By each timed comment's key, whether it is approved. After moderation, a "
        "release sends only the approved ones.",
    )


class NewDecision(NewMark, ToRelease):
    release = rest.BooleanField(default=False, help_text="Needed to correct a released grade.")


def _afresh(teacher: User, submission: Submission) -> dict[str, Any]:
    return marking_of(teacher, access.submission_for(teacher, submission.pk))


class Decisions(Endpoint):
    @operation(Role.TEACHER, takes=NewDecision, gives=Marked, creates=True)
    def post(
        self, teacher: User, submission: Submission, seen: review.Seen, release: bool, **given: Any
    ) -> Any:
        """Decide. After two marks that differ this moderates, and after release it corrects."""
        comments = given.pop("comments", None)
        review.decide(
            teacher, submission, seen, review.Given(**given), and_release=release, comments=comments
        )
        return _afresh(teacher, submission)


class Marks(Endpoint):
    @operation(Role.TEACHER, takes=NewMark, gives=Marked, creates=True)
    def post(self, teacher: User, submission: Submission, seen: review.Seen, **given: Any) -> Any:
        """Give one of two independent marks. Two that agree become the decision."""
        double_marking.give_mark(teacher, submission, seen, review.Given(**given))
        return _afresh(teacher, submission)


class Release(Endpoint):
    @operation(Role.TEACHER, takes=ToRelease, gives=Marked)
    def post(self, teacher: User, submission: Submission, seen: review.Seen, **chosen: Any) -> Any:
        """Release the decision, or the comments made since it was released."""
        release_to_student(teacher, submission, seen, **chosen)
        return _afresh(teacher, submission)
