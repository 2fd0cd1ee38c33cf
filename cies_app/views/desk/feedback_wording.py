"""The desk's button that has the language model reword the feedback."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, JsonResponse

from cies_app.services.marking.feedback_wording import reworded_feedback
from cies_app.views.common.pages import page
from cies_app.views.desk.desk import marked_submission


# A host's ATOMIC_REQUESTS would hold SQLite's one write lock while the model writes.
@transaction.non_atomic_requests
@page("POST")
def reword_feedback(request: HttpRequest, submission_id: UUID) -> JsonResponse:
    submission = marked_submission(request, submission_id)
    try:
        text = reworded_feedback(request.user, submission, request.POST.get("text", ""))
    except ValidationError as refusal:
        return JsonResponse({"refusal": refusal.messages[0]}, status=422)
    return JsonResponse({"text": text})
