from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from cies_app.forms.submissions import HandInForm
from cies_app.models import Assignment
from cies_app.services import hand_in
from cies_app.services.feedback import attempts_in
from cies_app.views.pages import errors_shown_on
from cies_app.views.uploads import receive_upload


def hand_in_page(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    # The script that shows the upload's progress asks for JSON; a plain form gets pages.
    scripted = request.get_preferred_type(["text/html", "application/json"]) == "application/json"

    def respond(form: HandInForm) -> HttpResponse:
        if form.is_valid():
            with errors_shown_on(form, "recording"):
                kept = hand_in.hand_in(request.user, assignment, form.cleaned_data["recording"])
                receipt = reverse("cies:submission", args=[kept.pk])
                return JsonResponse({"receipt": receipt}) if scripted else redirect(receipt)
        if scripted and form.errors:
            causes = [cause for causes in form.errors.values() for cause in causes]
            return JsonResponse({"error": " ".join(map(str, causes))}, status=400)
        limits = hand_in.recording_limits()
        context = {
            "course": assignment.course,
            "assignment": assignment,
            "criteria": assignment.current_criteria().criteria,
            "attempts": attempts_in(request.user, assignment.course)[assignment],
            "form": form,
            "most_bytes": limits.bytes,
            "most_minutes": limits.seconds / 60,
            "too_large": hand_in.too_large(),
        }
        return render(request, "cies/hand_in.html", context)

    return receive_upload(request, HandInForm, hand_in.refuse_if_too_large, respond)
