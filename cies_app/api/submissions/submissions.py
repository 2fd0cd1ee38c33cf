"""Handing in and practising, and a submission as its student may know it before any grade."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import serializers as rest
from rest_framework.parsers import MultiPartParser

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import PersonKey, Strict, Time
from cies_app.api.shapes.evidence import Problem
from cies_app.api.shapes.gradings import BriefGrade
from cies_app.i18n.engine_messages import translated
from cies_app.models import Assignment, Submission
from cies_app.services import access, practice, uploads
from cies_app.services.hand_in import refuse_if_too_large
from cies_app.services.marking import presence
from cies_app.services.recordings.problems import needs_a_new_recording
from cies_app.services.recordings.progress import Phase, phase_of, progress_of
from cies_app.services.students import feedback
from cies_app.services.students.attempts import attempts_at, attempts_beside


class Recording(Strict):
    recording = rest.FileField(allow_empty_file=True)


class HandIn(Recording):
    student = PersonKey(required=False)


class Sent(rest.Serializer):
    id = rest.UUIDField(source="submission.pk")
    attempt = rest.IntegerField(source="submission.attempt")
    handed_in_at = Time(source="submission.handed_in_at")
    phase = rest.ChoiceField(Phase.values)


class Attempt(Sent):
    late = rest.BooleanField()
    counts = rest.BooleanField()
    uses_an_attempt = rest.BooleanField()
    has_the_grade = rest.BooleanField(help_text="Its grade is the one in the gradebook.")
    withdrawn = rest.BooleanField(source="submission.withdrawn")
    chosen = rest.BooleanField(source="submission.chosen", help_text="By a teacher, to count.")
    request = rest.CharField(source="submission.request", help_text="For a new recording.")
    released = BriefGrade(source="decision", allow_null=True)


class Progress(rest.Serializer):
    share = rest.FloatField(help_text="Of the analysis, from 0 to 1.")
    stage = rest.CharField(help_text="Why the analysis waits, if it is held up.")
    delay = rest.CharField(help_text="Why it waits, if a quota is spent.")
    place = rest.IntegerField(
        allow_null=True, help_text="In the line for analysis, from 1. Only its student is told."
    )
    checking = rest.BooleanField(help_text="The quick check of the recording is still to come.")
    playable = rest.BooleanField()
    sound_only = rest.BooleanField()
    playback_failed = rest.BooleanField()
    deleted = rest.BooleanField(help_text="At the end of its retention period.")


class Receipt(Sent):
    assignment = rest.UUIDField(source="submission.assignment_id")
    practice = rest.BooleanField(source="submission.practice")
    synthetic = rest.BooleanField(source="submission.synthetic")
    file_name = rest.CharField(allow_null=True, help_text="Null for markers who see no names.")
    size = rest.IntegerField(source="submission.size")
    sha256 = rest.CharField(source="submission.sha256")
    uploaded_by = rest.CharField(source="submission.sent_by_name")
    refusal = rest.CharField()
    needs_a_new_recording = rest.BooleanField()
    problems = Problem(many=True)
    progress = Progress()


def receipt_of(user: User, submission: Submission) -> dict[str, Any]:
    hidden = submission.assignment.anonymous and submission.student_id != user.pk
    return {
        "submission": submission,
        "phase": phase_of(submission),
        "file_name": None if hidden else submission.file_name,
        "refusal": translated(submission.refusal),
        "needs_a_new_recording": needs_a_new_recording(submission),
        "problems": feedback.recording_problems(user, submission),
        "progress": progress_of(user, submission),
    }


class HandIns(Endpoint):
    parser_classes = [MultiPartParser]

    @operation(Role.STUDENT, pages=Attempt)
    def get(self, student: User, assignment: Assignment) -> Any:
        """Your attempts, newest first."""
        return attempts_at(student, assignment)

    @operation(limit=refuse_if_too_large, takes=HandIn, gives=Receipt, creates=True)
    def post(
        self, user: User, assignment: Assignment, recording: "File[Any]", student: str = ""
    ) -> Any:
        """Hand in. A teacher names the student. The same file again gives the same receipt."""
        if not access.teaches(user, assignment.course):
            if student not in ("", str(user.pk)):
                raise Http404
            owner = user
        elif student:
            owner = access.student_for(user, assignment.course, student)
        else:
            raise ValidationError({"student": _("Choose a student.")})
        return receipt_of(user, uploads.send_whole(user, owner, assignment, recording))


class PracticeRuns(Endpoint):
    parser_classes = [MultiPartParser]

    @operation(Role.STUDENT, pages=Sent)
    def get(self, student: User, assignment: Assignment) -> Any:
        """Your practice runs, newest first."""
        runs = practice.runs_of(student, assignment)
        return [{"submission": run, "phase": phase_of(run)} for run in runs]

    @operation(
        Role.STUDENT, limit=refuse_if_too_large, takes=Recording, gives=Receipt, creates=True
    )
    def post(self, student: User, assignment: Assignment, recording: "File[Any]") -> Any:
        """Practise: the run is private, and gets advice and no grade."""
        run = uploads.send_whole(student, student, assignment, recording, practice=True)
        return receipt_of(student, run)


class OneSubmission(Endpoint):
    @operation(gives=Receipt)
    def get(self, user: User, submission: Submission) -> Any:
        """The receipt, the progress and the problems of the recording."""
        presence.record_view(user, submission, "desk")
        return receipt_of(user, submission)

    @operation(Role.STUDENT)
    def delete(self, student: User, submission: Submission) -> None:
        """Delete a practice run. Only a teacher can withdraw a hand-in."""
        practice.delete_run(student, submission)


class Attempts(Endpoint):
    @operation(pages=Attempt)
    def get(self, user: User, submission: Submission) -> Any:
        """All that its student has handed in for this assignment."""
        return attempts_beside(user, submission)
