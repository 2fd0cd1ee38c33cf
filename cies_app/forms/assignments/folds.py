"""The parts of the assignment's form that are folded away, and what each says while it is shut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from cies_app.forms.assignments import AssignmentForm
from cies_app.forms.assignments.deadlines import Deadline
from cies_app.i18n.punctuation import listed
from cies_app.services.assignments.assignments import Draft
from cies_app.services.assignments.presets import PRESETS

MAX_VALUE_CHARACTERS = 60


@dataclass(frozen=True)
class Fold:
    name: str
    title: str
    notes: list[str]
    # From what a new assignment starts with.
    is_changed: bool
    has_errors: bool


def folds_of(form: AssignmentForm) -> dict[str, Fold]:
    plain = AssignmentForm(None, Draft(criteria=next(iter(PRESETS.values())).criteria))

    def changed(names: Sequence[str]) -> list[str]:
        return [name for name in names if shown_in(form[name]) != shown_in(plain[name])]

    def fold(name: str, title: str, names: Sequence[str], notes: Sequence[str] = ()) -> Fold:
        described = notes or [note for each in changed(names) for note in _described(form[each])]
        has_errors = any(form.has_error(each) for each in names)
        return Fold(name, title, list(described), bool(changed(names)), has_errors)

    measures = [field.name for _measure, fields in form.measures() for field in fields]
    # The criteria can fail a student, so they are named even when nobody has changed them.
    deciding = [each.label for each, (use, *_ends) in form.measures() if use.value() == "criterion"]
    criteria = _("Criteria: %(measures)s") % {"measures": listed(deciding)}
    on_measures = [criteria if deciding else _("No criteria"), *_described(form["key_terms"])]
    on_language = [
        note
        for each in ("language", *changed(["script", "oral"]))
        for note in _described(form[each])
    ]
    folds = (
        fold("attempts", _("Cut-off and attempts"), ("closes_at", "max_attempts", "practice_runs")),
        fold("language", _("Languages and oral work"), ("language", "script", "oral"), on_language),
        fold("measures", _("Measures and key terms"), (*measures, "key_terms"), on_measures),
        fold("marking", _("Marking"), ("anonymous", "double_marking", "blind_percent")),
    )
    return {each.name: each for each in folds}


def shown_in(field: forms.BoundField) -> str:
    """The same for a value that was saved as for one that was sent."""
    value = field.value()
    if isinstance(value, list):
        return ",".join(sorted(value))
    return "" if value is None or value is False else str(value).strip()


def _described(bound: forms.BoundField) -> Iterator[str]:
    field, value = bound.field, shown_in(bound)
    if not value:
        return
    if isinstance(field, forms.BooleanField):
        yield str(bound.label)
        return
    if isinstance(field, forms.ChoiceField):
        value = listed(each.choice_label for each in bound if each.data["selected"])
    elif isinstance(field, Deadline):
        value = value.replace("T", " ")
    value = Truncator(" ".join(value.split())).chars(MAX_VALUE_CHARACTERS)
    yield _("%(setting)s: %(value)s") % {"setting": bound.label, "value": value}
