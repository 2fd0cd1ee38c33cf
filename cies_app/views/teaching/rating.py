from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from cies_app.forms.teaching import RatingForm
from cies_app.services.teaching_evaluation import rating
from cies_app.views.common.pages import errors_shown_on, page, posted


# An error report names the user, so it must not hold their answer.
@sensitive_post_parameters()
@sensitive_variables()
@page("GET", "POST")
def form(request: HttpRequest, evaluation_id: UUID) -> HttpResponse:
    task = rating.task_for(request.user, evaluation_id)
    round = task.evaluation.round
    form = RatingForm(task, posted(request))
    answered = task.done and not task.appraisal
    if not answered and form.is_valid():
        with errors_shown_on(form):
            comment = form.cleaned_data.pop("comment", "")
            rating.rate(request.user, evaluation_id, form.cleaned_data, comment)
            saved = _("Your rating is saved. You can change it until the round closes.")
            thanks = _("Thank you. Your answer is saved without your name.")
            messages.success(request, saved if task.appraisal else thanks)
            return redirect("cies:teaching")
    context = {
        "task": task,
        "evaluation": task.evaluation,
        "form": form,
        "answered": answered,
        "too_late": not (round.is_open or form.is_bound),
    }
    return render(request, "cies/teaching/form.html", context)
