"""Choosing another preset on a form that is partly filled in."""

from django.http import QueryDict

from cies_app.forms.assignments import AssignmentForm
from cies_app.forms.assignments.folds import shown_in
from cies_app.services.assignments.assignments import Draft


def with_preset(sent: QueryDict, before: Draft, after: Draft) -> AssignmentForm:
    """Only what is still as the last preset set it gives way. Nothing is checked or saved."""
    typed, data = AssignmentForm(sent, before), sent.copy()
    old, new = AssignmentForm(None, before), AssignmentForm(None, after)
    # A measure's use and its limits make sense only together.
    groups = [["oral"], *([field.name for field in fields] for _, fields in typed.measures())]
    for names in groups:
        if all(shown_in(typed[name]) == shown_in(old[name]) for name in names):
            for name in names:
                data[name] = shown_in(new[name])
    form = AssignmentForm(data, after)
    form.errors.clear()
    return form
