from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cies_app.forms.teaching import RaterForm, RoundForm
from cies_app.services import units
from cies_app.services.teaching_evaluation import access, raters, rounds
from cies_app.services.teaching_evaluation.closing import close_round
from cies_app.views.common.pages import errors_shown_on, page, posted
from cies_app.views.common.refusals import refusal_announced

PAGE_SIZE = 50


@page("GET", "POST")
def new_round(request: HttpRequest, slug: str) -> HttpResponse:
    unit = units.unit_for(request.user, slug)
    offers = rounds.courses_to_evaluate(request.user, unit)
    form = RoundForm(offers, posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            round = rounds.open_round(request.user, unit, **form.cleaned_data)
            messages.success(request, _("The round is open. Now name its experts and peers."))
            return redirect("cies:teaching_round", round.pk)
    context = {"unit": unit, "offers": offers, "form": form}
    return render(request, "cies/teaching/new_round.html", context)


@page("GET", "POST")
def round_page(request: HttpRequest, round_id: UUID) -> HttpResponse:
    user = request.user
    round = access.round_for(user, round_id)
    evaluations = rounds.evaluations_in(user, round)
    form = None
    if round.is_open:
        choices = evaluations.prefetch_related(None).defer("class_results")
        form = RaterForm(raters.staff_of(user, round.unit), choices, posted(request))
        if form.is_valid():
            with errors_shown_on(form):
                count = len(raters.name_rater(user, round, **form.cleaned_data))
                note = ngettext("%(count)d form was added.", "%(count)d forms were added.", count)
                had = _("They have these forms already.")
                messages.success(request, note % {"count": count} if count else had)
                return redirect(request.get_full_path())
    elif request.method == "POST":
        messages.error(request, _("This round has closed."))
    shown = Paginator(evaluations, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"round": round, "page": shown, "form": form}
    return render(request, "cies/teaching/round.html", context)


@page("POST")
def withdraw_rater(request: HttpRequest, round_id: UUID) -> HttpResponse:
    round = access.round_for(request.user, round_id)
    try:
        appraisal = UUID(request.POST.get("appraisal", ""))
    except ValueError:
        raise Http404 from None
    with refusal_announced(request):
        raters.withdraw_rater(request.user, round, appraisal)
        messages.success(request, _("The form was withdrawn."))
    return redirect("cies:teaching_round", round.pk)


# A host's ATOMIC_REQUESTS would hold the database while the model is trained.
@transaction.non_atomic_requests
@page("GET", "POST")
def close(request: HttpRequest, round_id: UUID) -> HttpResponse:
    round = access.round_for(request.user, round_id)
    if request.method == "POST":
        close_round(request.user, round)
        messages.success(request, _("The round is closed, and teachers can read their reports."))
    if not round.is_open:
        return redirect("cies:teaching_round", round.pk)
    context = {"round": round, "gaps": rounds.gaps_in(request.user, round)}
    return render(request, "cies/teaching/close.html", context)
