"""Written and spoken comments, and a teacher's comment bank."""

from typing import Any
from uuid import UUID

from django.http import Http404
from rest_framework import serializers as rest
from rest_framework.parsers import MultiPartParser

from cies_app import models
from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Number, Strict
from cies_app.models import Submission
from cies_app.services.marking import comment_bank, comments, presence
from cies_app.services.recordings import spoken_comments


class Wording(Strict):
    text = rest.CharField(max_length=comments.MAX_CHARACTERS)


class TimedWording(Wording):
    seconds = Number(min_value=0)


class NewComment(TimedWording):
    key = rest.UUIDField(required=False, help_text="Choose one, and a repeat is kept once.")


class Edit(Strict):
    text = rest.CharField(
        allow_blank=True,
        max_length=comments.MAX_TRANSCRIPT_CHARACTERS,
        help_text="Of a spoken comment, its transcript, which an empty text leaves as it is.",
    )
    seconds = Number(
        min_value=0, allow_null=True, help_text="Null for a spoken comment on the whole talk."
    )


class NewSpokenComment(Strict):
    recording = rest.FileField()
    seconds = Number(min_value=0, required=False, help_text="Leave it out for the whole talk.")
    key = rest.UUIDField(required=False, help_text="Choose one, and a repeat is kept once.")


class Comment(Edit):
    key = rest.UUIDField()
    voice = rest.ChoiceField(
        models.Comment.Voice.values, allow_blank=True, help_text="Empty for a written comment."
    )
    transcript = rest.ChoiceField(models.Comment.Transcript.values, allow_blank=True)
    author = rest.CharField(source="author_name")
    released = rest.BooleanField(help_text="The student can read it.")
    approved = rest.BooleanField(help_text="After moderation, a release sends only these.")

    def to_representation(self, comment: Any) -> dict[str, Any]:
        # A student must not be able to tell from this whether their work was moderated.
        shown = super().to_representation(comment)
        return shown | {"approved": comment.approved or comment.released}


class SavedComment(Wording):
    id = rest.IntegerField()


class Comments(Endpoint):
    @operation(pages=Comment)
    def get(self, user: User, submission: Submission) -> Any:
        """A student gets the released ones, and a marker their own until both marks are in."""
        presence.record_view(user, submission, "desk")
        return comments.comments_on(user, submission)

    @operation(Role.TEACHER, takes=NewComment, gives=Comment, creates=True)
    def post(self, teacher: User, submission: Submission, **given: Any) -> Any:
        """Comment on a moment. The student reads it after the next release."""
        return comments.add_comment(teacher, submission, **given)


class SpokenComments(Endpoint):
    parser_classes = [MultiPartParser]

    @operation(
        Role.TEACHER,
        limit=spoken_comments.refuse_if_too_large,
        takes=NewSpokenComment,
        gives=Comment,
        creates=True,
    )
    def post(self, teacher: User, submission: Submission, **given: Any) -> Any:
        """Add a spoken comment. Workers make it playable, and then write its transcript."""
        return spoken_comments.add_spoken_comment(teacher, submission, **given)


class OneComment(Endpoint):
    @operation(Role.TEACHER, takes=Edit, gives=Comment)
    def put(self, teacher: User, submission: Submission, comment_key: UUID, **given: Any) -> Any:
        """Edit a comment of your own, or correct its transcript."""
        return comments.edit_comment(teacher, submission, comment_key, **given)

    @operation(Role.TEACHER)
    def delete(self, teacher: User, submission: Submission, comment_key: UUID) -> None:
        """Delete a comment of your own."""
        comments.delete_comment(teacher, submission, comment_key)


class Bank(Endpoint):
    @operation(pages=SavedComment)
    def get(self, teacher: User) -> Any:
        """The sentences that you keep for reuse."""
        return comment_bank.bank_of(teacher)

    @operation(admit=comment_bank.bank_of, takes=Wording, gives=SavedComment, creates=True)
    def post(self, teacher: User, text: str) -> Any:
        """Keep a sentence."""
        return comment_bank.keep(teacher, text)


class OneInBank(Endpoint):
    @operation()
    def delete(self, teacher: User, saved_id: int) -> None:
        """Discard a sentence."""
        if saved_id not in {each.pk for each in comment_bank.bank_of(teacher)}:
            raise Http404
        comment_bank.discard(teacher, saved_id)
