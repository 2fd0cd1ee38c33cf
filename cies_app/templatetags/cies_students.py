import re
from typing import Any

from django import template
from django.template import Context
from django.utils.html import escape
from django.utils.safestring import SafeString

from cies_app.adapter import User
from cies_app.forms.appeals import AnswerForm
from cies_app.measures import MEASURES
from cies_app.models import Appeal, Course, Submission
from cies_app.scheme import RubricRow
from cies_app.services.appeals import appeals_on
from cies_app.services.students.coursework import Coursework, coursework_of
from cies_app.services.students.development import Development
from cies_app.templatetags.cies import seek_button
from grading.assessment import Assessment

# Only at the start of a line, since “ratio 1:10” and “at 10:30 on Monday” are no places in a talk.
LEADING_TIME = re.compile(r"^(• )?(?:(\d):)?(\d{1,2}):([0-5]\d)(?= )", re.ASCII | re.MULTILINE)

register = template.Library()


@register.simple_tag(takes_context=True)
def coursework(context: Context, course: Course) -> Coursework:
    return coursework_of(context["request"].user, course)


@register.simple_tag(takes_context=True)
def appeals_of(context: Context, submission: Submission) -> list[Appeal]:
    return appeals_on(context["request"].user, submission)


@register.simple_tag
def answer_form(appeal: Appeal) -> AnswerForm:
    return AnswerForm(initial={"appeal": appeal.pk})


@register.filter
def is_by(submission: Submission, user: User) -> bool:
    return bool(submission.serializable_value("student") == getattr(user, "pk", None))


@register.filter
def file_name_for(submission: Submission, user: User) -> str:
    """Students name files after themselves, so markers who see no names see none."""
    hidden = submission.assignment.anonymous and not is_by(submission, user)
    return "" if hidden else submission.file_name


@register.filter
def with_times_to_press(comment: str, evidence: Assessment | None) -> SafeString:
    def button(time: re.Match[str]) -> str:
        hours, minutes, seconds = (int(part or 0) for part in time.groups()[1:])
        seconds += (hours * 60 + minutes) * 60
        is_inside = evidence is not None and seconds <= evidence.media.seconds
        return (time[1] or "") + seek_button(seconds) if is_inside else time[0]

    return SafeString(LEADING_TIME.sub(button, escape(comment)))


@register.filter
def compared(development: Development) -> list[tuple[Any, list[str]]]:
    """Each measure's label, and its value in each recording. Empty where it was not measured."""
    return [
        (MEASURES[name].label, ["" if each is None else MEASURES[name].show(each) for each in row])
        for name, row in development.values.items()
    ]


@register.filter
def described(row: RubricRow) -> list[tuple[int, str, str]]:
    """Index, name and description of each level that has one."""
    levels = enumerate(zip(row.levels, row.descriptions, strict=False))
    return [(index, level, description) for index, (level, description) in levels if description]
