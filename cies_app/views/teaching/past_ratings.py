from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import filesizeformat
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.csrf import csrf_exempt

from cies_app.forms.teaching import PastRatingsForm
from cies_app.i18n.punctuation import run_on
from cies_app.services import units
from cies_app.services.shared.sheets import left_out_notes
from cies_app.services.teaching_evaluation import access, past_ratings
from cies_app.services.teaching_evaluation.indices import current_index
from cies_app.services.teaching_evaluation.past_sheet import MAX_ROWS
from cies_app.views.common.pages import errors_shown_on, page
from cies_app.views.common.uploads import receive_upload

LONGEST_LIST = 200  # characters


# A host's ATOMIC_REQUESTS would hold the database while the model is trained.
@transaction.non_atomic_requests
@csrf_exempt
@page("GET", "POST")
def bring_in(request: HttpRequest, slug: str) -> HttpResponse:
    user = request.user
    unit = units.unit_for(user, slug)

    def respond(form: PastRatingsForm) -> HttpResponse:
        if form.is_valid():
            with errors_shown_on(form):
                outcome = past_ratings.bring_in(user, unit, **form.cleaned_data)
                messages.success(request, _summary(outcome))
                if outcome.unused_columns:
                    note = _("These columns were not read: %(names)s.")
                    names = Truncator(", ".join(outcome.unused_columns)).chars(LONGEST_LIST)
                    messages.warning(request, note % {"names": names})
                if outcome.unused_rows:
                    messages.warning(request, run_on(left_out_notes(outcome.unused_rows)))
                return redirect("cies:teaching_round", outcome.round.pk)
        context = {
            "unit": unit,
            "form": form,
            "index": current_index(user, unit),
            "most_rows": MAX_ROWS,
            "most_size": filesizeformat(past_ratings.MAX_BYTES),
        }
        return render(request, "cies/teaching/past_ratings.html", context)

    return receive_upload(request, PastRatingsForm, past_ratings.refuse_if_too_large, respond)


def _summary(outcome: past_ratings.Outcome) -> str:
    kept = ngettext("%(count)d rating came in.", "%(count)d ratings came in.", outcome.kept)
    left_out = ngettext(
        "%(count)d was left out, since fewer than five students rated that course.",
        "%(count)d were left out, since fewer than five students rated those courses.",
        outcome.left_out,
    )
    parts = ((kept, outcome.kept), (left_out, outcome.left_out))
    return run_on(text % {"count": count} for text, count in parts if count)


@page("GET", "POST")
def remove(request: HttpRequest, round_id: UUID) -> HttpResponse:
    round = access.round_for(request.user, round_id)
    if request.method == "POST":
        past_ratings.remove(request.user, round)
        messages.success(request, _("The past ratings and their reports were removed."))
        return redirect("cies:teaching")
    if not round.is_imported:
        raise Http404
    return render(request, "cies/teaching/remove.html", {"round": round})
