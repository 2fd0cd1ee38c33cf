from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone

from cies_app.adapter import Role, User
from cies_app.models import Submission
from cies_app.services import access
from cies_app.services.appeals import obstacle_to_appealing
from cies_app.services.assignments.deadlines import terms_for
from cies_app.services.recordings.problems import passed_the_check
from cies_app.services.recordings.progress import progress_of, when_to_ask_again
from cies_app.services.students.attempts import obstacle_to_counting
from cies_app.services.students.development import development_to
from cies_app.services.students.feedback import feedback_on, recording_problems
from cies_app.views.common.pages import page
from cies_app.views.desk.other_attempts import among_attempts
from cies_app.views.desk.review import review_page
from cies_app.views.player.transcript import evidence_of
from cies_app.views.submissions.practice import run_page


@page("GET", "POST")
def submission(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    """The review for a teacher; the receipt, and later the feedback, for its student."""
    submission = access.submission_for(request.user, submission_id)
    if submission.practice:
        return run_page(request, submission)
    if request.method == "POST" or access.teaches(request.user, submission.assignment.course):
        return review_page(request, submission)
    context = _context(request.user, submission)
    template = "cies/feedback.html" if context["feedback"] else "cies/submission.html"
    return render(request, template, context)


@page("GET")
def printable(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = access.submission_for(request.user, submission_id)
    access.require(Role.STUDENT, request.user, submission.assignment.course)
    if submission.state != Submission.State.RELEASED:
        raise Http404
    context = {**_context(request.user, submission), "on_paper": True}
    return render(request, "cies/feedback_print.html", context)


def _context(student: User, submission: Submission) -> dict[str, Any]:
    assignment, feedback = submission.assignment, feedback_on(student, submission)
    terms, now = terms_for(student, assignment), timezone.now()
    among = among_attempts(student, submission)
    futile = obstacle_to_counting(among["attempts"], terms.is_late(now))
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "submission": submission,
        "progress": progress_of(student, submission),
        "problems": recording_problems(student, submission),
        "feedback": feedback,
        "terms": terms,
        "obstacle": terms.obstacle(now) or futile,
        **among,
    }
    if feedback:
        context["may_appeal"] = not obstacle_to_appealing(student, submission)
        context["development"] = development_to(student, submission, feedback.left_out)
        timed = [each for each in feedback.comments if each.seconds is not None]
        context |= evidence_of(feedback.evidence, timed) if feedback.evidence else {}
    return context


@page("GET")
def status(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = access.submission_for(request.user, submission_id)
    progress = progress_of(request.user, submission)
    return JsonResponse(
        {
            "phase": progress.phase,
            "label": progress.stage or progress.phase.label,
            "delay": progress.delay,
            "place": progress.place_note,
            "share": progress.share,
            "in_analysis": progress.in_analysis,
            "checking": progress.checking,
            "usable": passed_the_check(submission),
            "has_poster": bool(submission.poster),
            "playable": progress.playable,
            "sound_only": progress.sound_only,
            "awaits_playback": progress.awaits_playback,
            "ask_again_seconds": when_to_ask_again(submission, progress),
        }
    )
