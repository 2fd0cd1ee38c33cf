"""Written and spoken comments and the comment bank, as plain forms that lead back to the desk."""

from uuid import UUID

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt

from cies_app.forms.marking import BankForm, CommentForm, CommentKeyForm, SpokenCommentForm
from cies_app.services.marking import comment_bank, comments
from cies_app.services.recordings import spoken_comments
from cies_app.views.common.pages import errors_shown_on, page
from cies_app.views.common.refusals import refusal_announced
from cies_app.views.common.uploads import receive_upload
from cies_app.views.desk.desk import marked_submission, render_desk


@page("POST")
def save_comment(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = marked_submission(request, submission_id)
    sent = request.POST.copy()
    # Without scripts, a sentence of the bank is a button of this form.
    sent["text"] = " ".join(sent.get(name, "") for name in ("text", "saved")).strip()
    form = CommentForm(sent)
    if form.is_valid():
        with errors_shown_on(form):
            comments.add_comment(request.user, submission, **form.cleaned_data)
            return redirect("cies:submission", submission.pk)
    return render_desk(request, submission, refused_comment=form)


@transaction.non_atomic_requests
@csrf_exempt
@page("POST")
def add_spoken_comment(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = marked_submission(request, submission_id)

    def respond(form: SpokenCommentForm) -> HttpResponse:
        if form.is_valid():
            with errors_shown_on(form):
                spoken_comments.add_spoken_comment(request.user, submission, **form.cleaned_data)
                return redirect("cies:submission", submission.pk)
        return render_desk(request, submission, refused_comment=form)

    return receive_upload(request, SpokenCommentForm, spoken_comments.refuse_if_too_large, respond)


@page("GET")
def spoken_comment(request: HttpRequest, submission_id: UUID, comment_key: UUID) -> HttpResponse:
    """For the desk to renew one while the workers are at it."""
    submission = marked_submission(request, submission_id)
    comment = spoken_comments.spoken_comment_for(request.user, submission, comment_key)
    context = {"submission": submission, "comment": comment}
    return render(request, "cies/parts/spoken_comment.html", context)


@page("POST")
def delete_comment(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = marked_submission(request, submission_id)
    if (form := CommentKeyForm(request.POST)).is_valid():
        comments.delete_comment(request.user, submission, form.cleaned_data["key"])
    return redirect("cies:submission", submission.pk)


@page("POST")
def change_bank(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = marked_submission(request, submission_id)
    form = BankForm(request.POST)
    form.full_clean()
    with refusal_announced(request):
        if (key := form.cleaned_data.get("discard")) is not None:
            comment_bank.discard(request.user, key)
        else:
            comment_bank.keep(request.user, request.POST.get("text", ""))
    return redirect("cies:submission", submission.pk)
