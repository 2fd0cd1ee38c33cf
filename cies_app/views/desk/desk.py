"""The desk's page: one submission, its evidence and the forms that mark it."""

import json
from typing import Any
from uuid import UUID, uuid4

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from cies_app.adapter import User
from cies_app.forms.marking import DecisionForm, TimedForm
from cies_app.models import Comment, Submission
from cies_app.services import access
from cies_app.services.marking import comment_bank, comment_release, comments, presence
from cies_app.services.marking.history import history_of
from cies_app.services.marking.key_moments import key_moments
from cies_app.services.marking.marker_evidence import evidence_for
from cies_app.services.marking.stale_check import require_marker
from cies_app.services.queues.queue import left_to_review, next_to_review
from cies_app.services.recordings import progress, spoken_comments
from cies_app.services.scoring import is_outdated
from cies_app.services.shared.names import name_for_markers
from cies_app.services.students.feedback import recording_problems
from cies_app.services.ticking.rows import PointRow
from cies_app.views.desk.checks import checks_of
from cies_app.views.desk.explanation import explanation_of
from cies_app.views.desk.grade_form import grade_form_of
from cies_app.views.desk.other_attempts import among_attempts
from cies_app.views.desk.points import points_of
from cies_app.views.desk.presence import also_open
from cies_app.views.player.transcript import evidence_of


def marked_submission(request: HttpRequest, submission_id: UUID) -> Submission:
    submission = access.submission_for(request.user, submission_id)
    require_marker(request.user, submission)
    return submission


@access.asked_once()
def render_desk(
    request: HttpRequest,
    submission: Submission,
    *,
    refused: DecisionForm | None = None,
    stale: bool = False,
    refused_comment: TimedForm | None = None,
) -> HttpResponse:
    """A refused form comes back with what was typed into it."""
    teacher, assignment = request.user, submission.assignment
    colleagues = presence.sit_down(teacher, submission)
    following = next_to_review(teacher, assignment, submission)
    remarks = comments.comments_on(teacher, submission)
    points = points_of(teacher, submission)
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "submission": submission,
        "name": name_for_markers(submission.student, assignment),
        "progress": progress.progress_of(teacher, submission),
        "failed_work": progress.failed_work(teacher, submission),
        "problems": recording_problems(teacher, submission),
        "history": history_of(teacher, submission),
        "also_open": also_open(colleagues),
        "next": following,
        "left": left_to_review(teacher, assignment),
        "next_is_playable": Submission.objects.filter(pk=following).exclude(playback="").exists(),
        # The browser keeps unsent text under this secret, which only this teacher's pages hold.
        "draft_secret": salted_hmac("cies.drafts", str(teacher.pk), algorithm="sha256").hexdigest(),
        **among_attempts(teacher, submission),
        **_evidence(teacher, submission, remarks, points["point_rows"]),
        **points,
        **_comments(teacher, remarks, refused_comment),
        "comments_to_choose": _to_choose(submission, remarks, refused),
        **grade_form_of(teacher, submission, refused, stale),
    }
    return render(request, "cies/review.html", context)


def _evidence(
    teacher: User, submission: Submission, remarks: list[Comment], points: list[PointRow]
) -> dict[str, Any]:
    result = evidence_for(teacher, submission)
    if result is None:
        return {}
    moments = key_moments(result)
    playlist = [[round(each.start, 2), round(each.end, 2), str(each.why.label)] for each in moments]
    shown = {
        "result": result,
        **evidence_of(result, remarks, moments, points),
        **checks_of(result),
        "key_moments": json.dumps(playlist),
    }
    if submission.verdict_hidden:
        return shown
    return shown | {
        "assessment": submission.assessment,
        "outdated": is_outdated(submission),
        **explanation_of(result),
    }


def _to_choose(
    submission: Submission, remarks: list[Comment], refused: DecisionForm | None
) -> list[Comment]:
    if not comment_release.need_choosing(submission, submission.decision):
        return []
    unreleased = [each for each in remarks if not each.released]
    ticked = refused.comments() if refused else {}
    for comment in unreleased:
        comment.approved = ticked.get(comment.key, comment.approved)
    return unreleased


def _comments(teacher: User, remarks: list[Comment], refused: TimedForm | None) -> dict[str, Any]:
    key = refused.cleaned_data.get("key") if refused else None
    edited = any(each.key == key and each.author_id == teacher.pk for each in remarks)
    return {
        "comments": remarks,
        "unreleased_comments": sum(not each.released for each in remarks),
        "bank": comment_bank.bank_of(teacher),
        "comment_key": uuid4(),
        "most_comment_characters": str(comments.MAX_CHARACTERS),
        "most_transcript_characters": str(comments.MAX_TRANSCRIPT_CHARACTERS),
        "most_spoken_seconds": str(spoken_comments.LIMITS.seconds),
        "refused_edit" if edited else "refused_comment": refused,
    }
