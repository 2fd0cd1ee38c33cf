from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from cies_app.models import Assignment, Submission, Verdict
from cies_app.services.queue import next_to_review, queue_of

State = Submission.State
USUAL_STATES = [State.ASSESSED, State.DECIDED, State.RELEASED]


@require_safe
def queue_page(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    state, verdict = request.GET.get("state", ""), request.GET.get("verdict", "")
    state = state if state in State.values else ""
    verdict = verdict if verdict in Verdict.values else ""
    page, every_attempt = request.GET.get("page", "1"), request.GET.get("attempts") == "all"
    queue = queue_of(request.user, assignment, state, verdict, page, every_attempt=every_attempt)
    others = [
        each
        for each in State
        if each not in USUAL_STATES and (queue.by_state[each] or each == state)
    ]
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "queue": queue,
        "every_attempt": every_attempt,
        "state": state,
        "verdict": verdict,
        "states": [
            (each.value, each.label, queue.by_state[each]) for each in USUAL_STATES + others
        ],
        "verdicts": [(each.value, each.label, queue.by_verdict[each]) for each in Verdict],
        "first": next_to_review(request.user, assignment),
    }
    return render(request, "cies/queue.html", context)
