"""Withdrawing a hand-in, moving it, making it count, and asking for a new recording."""

from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import PersonKey, Strict
from cies_app.models import Submission
from cies_app.services import access
from cies_app.services import hand_in_changes as changes


class NewOwner(Strict):
    student = PersonKey()


class NewRequest(Strict):
    message = rest.CharField(
        max_length=changes.MAX_REQUEST_CHARACTERS, help_text="The student reads it."
    )


class Withdrawal(Endpoint):
    @operation(Role.TEACHER)
    def put(self, teacher: User, submission: Submission) -> None:
        """Withdraw the hand-in. Its student reaches nothing of it, and its grade is taken back."""
        changes.withdraw(teacher, submission)

    @operation(Role.TEACHER)
    def delete(self, teacher: User, submission: Submission) -> None:
        """Put a withdrawn hand-in back, with any grade that was released."""
        changes.restore(teacher, submission)


class Move(Endpoint):
    @operation(Role.TEACHER, takes=NewOwner)
    def post(self, teacher: User, submission: Submission, student: str) -> None:
        """Give the hand-in to another student. Its grade must be released again."""
        owner = access.student_for(teacher, submission.assignment.course, student)
        changes.move(teacher, submission, owner)


class Chosen(Endpoint):
    @operation(Role.TEACHER)
    def put(self, teacher: User, submission: Submission) -> None:
        """Make this attempt count, in place of its student's others."""
        changes.choose(teacher, submission)

    @operation(Role.TEACHER)
    def delete(self, teacher: User, submission: Submission) -> None:
        """Let the usual rule decide again which attempt counts."""
        changes.unchoose(teacher, submission)


class RecordingRequest(Endpoint):
    @operation(Role.TEACHER, takes=NewRequest)
    def put(self, teacher: User, submission: Submission, message: str) -> None:
        """Ask for a new recording, which the student can hand in even after the cut-off."""
        changes.request_recording(teacher, submission, message)

    @operation(Role.TEACHER)
    def delete(self, teacher: User, submission: Submission) -> None:
        """Cancel the request."""
        changes.cancel_request(teacher, submission)
