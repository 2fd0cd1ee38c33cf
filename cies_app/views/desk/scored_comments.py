"""Saving, changing and removing a comment with a deduction or a bonus, at the desk."""

from decimal import Decimal

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cies_app.i18n.decimals import plain, read_points
from cies_app.models import Submission
from cies_app.services.marking.totals import scored_comments
from cies_app.views.common.refusals import refusal_announced
from cies_app.views.desk.desk import render_desk


def save_scored_comment(request: HttpRequest, submission: Submission) -> HttpResponse:
    teacher, assignment, sent = request.user, submission.assignment, request.POST
    desk, key = reverse("cies:submission", args=[submission.pk]), sent["scored_comment"]
    saved = scored_comments.scored_comments_of(teacher, assignment)
    known = {str(each.pk): each.pk for each in saved}
    with refusal_announced(request):
        if "remove" in sent:
            if key in known:
                scored_comments.remove(teacher, assignment, known[key])
            return redirect(desk)
        given = sent.get("text", ""), _worth(sent.get("worth", ""))
        # One that a colleague has just removed is saved anew.
        if key not in known:
            return redirect(f"{desk}?tick={scored_comments.add(teacher, assignment, *given).pk}")
        count = scored_comments.change(teacher, assignment, known[key], *given)
        note = ngettext(
            "The comment is saved, and %(count)d unreleased grade has changed with it.",
            "The comment is saved, and %(count)d unreleased grades have changed with it.",
            count,
        )
        messages.success(request, note % {"count": count})
        return redirect(desk)
    return render_desk(request, submission)


def _worth(typed: str) -> Decimal:
    """A bare 2 could mean either."""
    points = read_points(typed)
    if points and not plain(typed).startswith(("+", "-")):
        hint = _("Type -%(points)s for a deduction, or +%(points)s for a bonus.")
        raise ValidationError(hint % {"points": points})
    return points
