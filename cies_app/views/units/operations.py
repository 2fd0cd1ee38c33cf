"""The operations page, and what a load balancer and Prometheus ask for."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from cies_app.services.administration import metrics as figures
from cies_app.services.administration import operations as service
from cies_app.services.administration import readiness
from cies_app.views.common.pages import page

PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8"


@page("GET")
def operations(request: HttpRequest) -> HttpResponse:
    return render(request, "cies/operations.html", {"found": service.operations_for(request.user)})


@page("POST")
def retry_job(request: HttpRequest) -> HttpResponse:
    count = 1
    try:
        if request.POST.get("job") == "all":
            count = service.retry_all(request.user)
        else:
            service.retry(request.user, request.POST.get("job"))
        note = ngettext("%(count)d job is tried again.", "%(count)d jobs are tried again.", count)
        messages.success(request, note % {"count": count})
    except ValidationError as refusal:
        messages.warning(request, refusal.messages[0])
    return redirect("cies:operations")


@login_not_required
@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    text = figures.exposition(token if scheme.lower() == "bearer" else "")
    return HttpResponse(text, content_type=PROMETHEUS_TEXT)


@transaction.non_atomic_requests
@login_not_required
@never_cache
@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    trouble = "the disk is full" if readiness.lacks_room() else ""
    if not trouble and (silent := readiness.unreachable()):
        trouble = f"no answer from: {', '.join(silent)}"
    status = 503 if trouble else 200
    return HttpResponse(f"{trouble or 'ready'}\n", content_type="text/plain", status=status)
