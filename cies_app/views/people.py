from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from cies_app.adapter import Role, get_adapter
from cies_app.conf import setting
from cies_app.forms.courses import PeopleForm, PreviewedForm, RosterFileForm
from cies_app.models import Course
from cies_app.services import access, invitations, people
from cies_app.services.roster_preview import preview_roster
from cies_app.views.pages import errors_shown_on, page, posted


@page("GET", "POST")
def roster(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    context = _roster_context(request, course)
    form = PeopleForm(posted(request))
    if form.is_valid():
        with errors_shown_on(form, "class_list"):
            class_list, role = form.cleaned_data["class_list"], Role(form.cleaned_data["role"])
            added = people.add_people(request.user, course, class_list, role)
            return _show_links(request, course, added)
    return render(request, "cies/people.html", context | {"form": form})


def _roster_context(request: HttpRequest, course: Course) -> dict[str, Any]:
    members, students = people.members_of(request.user, course, request.GET.get("page"))
    forms = {"form": PeopleForm(), "file_form": RosterFileForm()}
    return {"course": course, "members": members, "students": students, **forms}


@page("POST")
def roster_file(request: HttpRequest, course_id: UUID) -> HttpResponse:
    """A file gets a preview, and the preview's form adds its people."""
    course = access.course_for(request.user, course_id)
    context = _roster_context(request, course)
    try:
        if "people" in request.POST:
            if not (previewed := PreviewedForm(request.POST)).is_valid():
                raise ValidationError(list(previewed.errors["people"]))
            added = people.enrol_people(request.user, course, previewed.cleaned_data["people"])
            return _show_links(request, course, added)
        if (form := RosterFileForm(request.POST, request.FILES)).is_valid():
            preview = preview_roster(request.user, course, form.cleaned_data["file"])
            carried = PreviewedForm.of(line.person for line in preview.lines)
            context |= {"preview": preview, "form": carried}
            return render(request, "cies/roster_preview.html", context)
    except ValidationError as refusal:
        form = RosterFileForm({})
        form.errors["file"] = form.error_class(refusal.messages, field_id="id_file")
    return render(request, "cies/people.html", context | {"file_form": form})


@page("POST")
def change_member(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    try:
        if key := request.POST.get("renew"):
            return _show_links(request, course, [people.renew_link(request.user, course, key)])
        user = people.withdraw(request.user, course, request.POST.get("remove", ""))
        note = _("%(name)s is no longer in this course. Their hand-ins and grades are kept.")
        messages.success(request, note % {"name": get_adapter().name_of(user)})
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("cies:people", course.pk)


def invitation_links(request: HttpRequest, added: list[people.Added]) -> dict[str, Any]:
    """The context of `parts/invitation_links.html`."""
    links = [
        (each.user, request.build_absolute_uri(reverse("cies:invitation", args=[each.token])))
        for each in added
        if each.token
    ]
    return {"links": links, "days": setting("INVITATION_DAYS")}


def _show_links(request: HttpRequest, course: Course, added: list[people.Added]) -> HttpResponse:
    """Rendered at once, with no redirect, so that the links are stored nowhere."""
    context = {"course": course, "existing": [each for each in added if not each.token]}
    return render(request, "cies/people_added.html", context | invitation_links(request, added))


@login_not_required
@sensitive_post_parameters()
@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    user = invitations.invited_user(token)
    if user is None:
        return render(request, "cies/invitation.html", status=404)
    form = SetPasswordForm(user, posted(request), label_suffix="")
    if form.is_valid():
        invitations.accept(token, form.cleaned_data["new_password1"])
        note = _("Your password is set. Sign in as %(login)s.")
        messages.success(request, note % {"login": user.get_username()})
        return redirect(settings.LOGIN_URL)
    return render(request, "cies/invitation.html", {"form": form, "invited": user})
