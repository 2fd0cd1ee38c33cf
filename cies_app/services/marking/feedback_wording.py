"""Feedback in the language model's words, for the teacher to take or leave. Nothing is saved."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import Submission
from cies_app.services.marking.stale_check import require_marker
from cies_app.services.shared import language_model
from cies_app.services.shared.text import checked_text
from grading.content.llm.rewording import reword

MAX_CHARACTERS = 10_000


def reworded_feedback(teacher: User, submission: Submission, text: str) -> str:
    require_marker(teacher, submission)
    if not (text := checked_text("text", text, MAX_CHARACTERS)):
        raise ValidationError(_("Write or draft the feedback first."))
    scheme = submission.assignment.current_criteria().scheme
    grades = {level for part in scheme.parts.values() for level in part.levels}
    names = language_model.names_to_withhold(submission.student)
    with language_model.server_for_page() as server:
        reworded = reword(text, server, names=names, grades=grades) if server else text
    if reworded == text:
        raise ValidationError(_("The language model gave no other wording that can be used."))
    return reworded
