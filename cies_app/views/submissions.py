from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from cies_app.services import access
from cies_app.services.feedback import feedback_on, recording_problems
from cies_app.services.progress import progress_of
from cies_app.views.pages import page
from cies_app.views.review import review_page


@page("GET", "POST")
def submission(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    """The review for a teacher; the receipt, and later the feedback, for its student."""
    user = request.user
    submission = access.submission_for(user, submission_id)
    assignment = submission.assignment
    if request.method == "POST" or access.teaches(user, assignment.course):
        return review_page(request, submission)
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "submission": submission,
        "progress": progress_of(user, submission),
        "problems": recording_problems(user, submission),
        "feedback": feedback_on(user, submission),
    }
    return render(request, "cies/submission.html", context)


@page("GET")
def status(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    progress = progress_of(request.user, access.submission_for(request.user, submission_id))
    return JsonResponse(
        {
            "phase": progress.phase,
            "label": progress.stage or progress.phase.label,
            "share": progress.share,
            "in_analysis": progress.in_analysis,
            "playable": progress.playable,
            "awaits_playback": progress.awaits_playback,
        }
    )
