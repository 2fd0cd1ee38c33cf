from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from cies_app.adapter import Role
from cies_app.forms.courses import ModelFileForm
from cies_app.services import access, trained_models
from cies_app.views.pages import announce_change, errors_shown_on, page
from cies_app.views.uploads import receive_upload


@csrf_exempt
@page("GET", "POST")
def course_model(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    access.require(Role.TEACHER, request.user, course)

    def respond(form: ModelFileForm) -> HttpResponse:
        if form.is_valid():
            with errors_shown_on(form, "file"):
                count = trained_models.give_model(request.user, course, form.cleaned_data["file"])
                announce_change(request, _("The course now uses this model."), count)
                return redirect("cies:model", course.pk)
        return render(request, "cies/model.html", {"course": course, "form": form})

    return receive_upload(request, ModelFileForm, trained_models.refuse_if_too_large, respond)


@page("POST")
def remove_model(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    count = trained_models.take_model_away(request.user, course)
    announce_change(request, _("The course is now judged on its criteria."), count)
    return redirect("cies:model", course.pk)
