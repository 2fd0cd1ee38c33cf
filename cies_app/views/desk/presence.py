"""An open desk says that it is still there, and learns what colleagues did meanwhile."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _

from cies_app.i18n.punctuation import listed
from cies_app.services import access
from cies_app.services.marking import presence
from cies_app.views.common.pages import page


def also_open(names: list[str]) -> str:
    return _("Also open: %(names)s") % {"names": listed(names)} if names else ""


@page("POST")
def still_here(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = access.submission_for(request.user, submission_id)
    if "leaving" in request.POST:
        presence.close(request.user, submission)
        return HttpResponse(status=204)
    names = presence.keep_open(request.user, submission)
    if "playing" in request.POST:
        presence.record_view(request.user, submission, "video")
    decision = str(submission.decision_id or "")
    return JsonResponse({"also_open": also_open(names), "decision": decision})
