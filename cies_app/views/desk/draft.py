"""The drafted comment for the marks that are on the desk's form, saved or not."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _

from cies_app.forms.marking import DecisionForm
from cies_app.models import Submission
from cies_app.services.students.drafting import Draft, draft_feedback
from cies_app.views.common.pages import page
from cies_app.views.desk.desk import marked_submission, render_desk


@page("GET", "POST")
def draft(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    """A script asks with GET. Without scripts the form is sent, and comes back with the draft."""
    submission = marked_submission(request, submission_id)
    sent = request.POST.copy() if request.method == "POST" else request.GET
    form = DecisionForm(submission.assignment.current_criteria().scheme, sent)
    try:
        drafted, refusal = _drafted(request, submission, form), ""
    except ValidationError as error:
        drafted, refusal = Draft("", withholds_points=False), error.messages[0]
    if request.method != "POST":
        return JsonResponse({**vars(drafted), "refusal": refusal})
    typed = form.cleaned_data.get("comment", sent.get("comment", ""))
    if refusal and not form.errors:
        form.add_error("comment", refusal)
    elif drafted.text not in typed:
        sent["comment"] = f"{typed}\n\n{drafted.text}".strip()
    return render_desk(request, submission, refused=form)


def _drafted(request: HttpRequest, submission: Submission, form: DecisionForm) -> Draft:
    if not form.is_valid():
        raise ValidationError(list(form.errors.as_data().values()))
    drafted = draft_feedback(request.user, submission, form.choice(), "name_points" in form.data)
    if not (drafted.text or drafted.withholds_points):
        raise ValidationError(_("There is nothing to draft from yet. Choose the grade first."))
    return drafted
