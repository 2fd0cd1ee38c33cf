from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone

from cies_app.services import access
from cies_app.services.feedback import feedback_on, recording_problems
from cies_app.services.progress import progress_of
from cies_app.services.terms import terms_for
from cies_app.views.pages import page
from cies_app.views.review import review_page
from cies_app.views.standing import standing_of
from cies_app.views.transcript import evidence_of


@page("GET", "POST")
def submission(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    """The review for a teacher; the receipt, and later the feedback, for its student."""
    user = request.user
    submission = access.submission_for(user, submission_id)
    assignment = submission.assignment
    if request.method == "POST" or access.teaches(user, assignment.course):
        return review_page(request, submission)
    feedback = feedback_on(user, submission)
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "submission": submission,
        "progress": progress_of(user, submission),
        "problems": recording_problems(user, submission),
        "feedback": feedback,
        **(evidence_of(feedback.evidence) if feedback and feedback.evidence else {}),
        "obstacle": terms_for(user, assignment).obstacle(timezone.now()),
        **standing_of(user, submission),
    }
    return render(request, "cies/submission.html", context)


@page("GET")
def status(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = access.submission_for(request.user, submission_id)
    progress = progress_of(request.user, submission)
    return JsonResponse(
        {
            "phase": progress.phase,
            "label": progress.stage or progress.phase.label,
            "share": progress.share,
            "in_analysis": progress.in_analysis,
            "checking": progress.checking,
            "has_poster": bool(submission.poster),
            "playable": progress.playable,
            "sound_only": progress.sound_only,
            "awaits_playback": progress.awaits_playback,
        }
    )
