"""The page on which a teacher withdraws, moves or chooses a hand-in, or asks for a new one."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from cies_app.forms.submissions import RecordingRequestForm, WhichStudentForm
from cies_app.services import access
from cies_app.services import hand_in_changes as changes
from cies_app.services.shared.names import name_for_markers
from cies_app.views.common.pages import errors_shown_on, page
from cies_app.views.common.refusals import refusal_announced
from cies_app.views.desk.desk import marked_submission
from cies_app.views.desk.other_attempts import among_attempts

# By the name of each button that needs no form: what it does, and what the teacher is told.
BUTTONS = {
    "withdraw": (changes.withdraw, _("The hand-in is withdrawn.")),
    "restore": (changes.restore, _("The hand-in is put back.")),
    "choose": (changes.choose, _("This attempt now counts.")),
    "unchoose": (changes.unchoose, _("Your choice is undone.")),
    "cancel_request": (changes.cancel_request, _("The request is cancelled.")),
}


@page("GET", "POST")
def change_hand_in(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    teacher, submission = request.user, marked_submission(request, submission_id)
    assignment, action = submission.assignment, request.POST.get("action", "")
    students = access.students_of(teacher, assignment.course)
    moving = WhichStudentForm(students, request.POST if action == "move" else None)
    asking = RecordingRequestForm(
        request.POST if action == "request" else None, initial={"message": submission.request}
    )
    desk = redirect("cies:submission", submission.pk)
    if action in BUTTONS:
        change, note = BUTTONS[action]
        with refusal_announced(request):
            change(teacher, submission)
            messages.success(request, note)
        return desk
    if moving.is_valid():
        changes.move(teacher, submission, moving.cleaned_data["student"])
        messages.success(request, _("The hand-in now belongs to the student you chose."))
        # The desk would show which code stands for that student.
        return redirect("cies:assignment", assignment.pk) if assignment.anonymous else desk
    if asking.is_valid():
        with errors_shown_on(asking):
            changes.request_recording(teacher, submission, asking.cleaned_data["message"])
            messages.success(request, _("The student is asked for a new recording."))
            return desk
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "submission": submission,
        "name": name_for_markers(submission.student, assignment),
        "moving": moving,
        "asking": asking,
        **among_attempts(teacher, submission),
    }
    return render(request, "cies/change_hand_in.html", context)
