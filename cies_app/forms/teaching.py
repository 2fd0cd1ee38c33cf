from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from cies_app.adapter import User, get_adapter
from cies_app.forms.base import Form, Text, labelled_people
from cies_app.models import Evaluation, Group, IndexVersion
from cies_app.models.teaching import Indicator
from cies_app.services.teaching_evaluation import indices
from cies_app.services.teaching_evaluation.past_sheet import Scale
from cies_app.services.teaching_evaluation.raters import NAMED_GROUPS
from cies_app.services.teaching_evaluation.rating import LONGEST_COMMENT, OVERALL, Task
from cies_app.services.teaching_evaluation.rounds import Offer
from cies_app.services.teaching_evaluation.scale import GRADES, LEVELS


class RoundForm(Form):
    name = forms.CharField(
        label=pgettext_lazy("of a thing", "Name"), max_length=100, help_text=_("Such as the term.")
    )
    ask_students = forms.BooleanField(label=_("Ask students too"), required=False, initial=True)

    def __init__(self, offers: list[Offer], *args: Any) -> None:
        super().__init__(*args)
        name_of = get_adapter().name_of
        self.fields["courses"] = forms.MultipleChoiceField(
            label=_("Courses"),
            choices=[
                (offer.key, f"{offer.name} · {', '.join(sorted(map(name_of, offer.teachers)))}")
                for offer in offers
            ],
            initial=[offer.key for offer in offers],
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": _("Choose one or more courses.")},
        )


class RaterForm(Form):
    def __init__(
        self, staff: Mapping[str, User], evaluations: Iterable[Evaluation], *args: Any
    ) -> None:
        super().__init__(*args)
        self.fields["rater"] = forms.ChoiceField(
            label=_("Person"), choices=labelled_people(staff.values())
        )
        self.fields["group"] = forms.ChoiceField(
            label=_("Rates as"), choices=[(group.value, group.label) for group in NAMED_GROUPS]
        )
        self.fields["evaluations"] = forms.MultipleChoiceField(
            label=_("Courses"),
            choices=[
                (each.pk, f"{each.course_name} · {each.teacher_name}") for each in evaluations
            ],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )


class LevelField(forms.TypedChoiceField):
    def __init__(self, label: Any) -> None:
        super().__init__(
            label=label,
            choices=list(zip(map(str, LEVELS), GRADES.values(), strict=True)),
            coerce=float,
            widget=forms.RadioSelect,
            error_messages={"required": _("Choose a level.")},
        )


class RatingForm(Form):
    def __init__(self, task: Task, *args: Any) -> None:
        super().__init__(*args, initial={code: str(level) for code, level in task.levels.items()})
        self.index = task.evaluation.round.index
        for item in self.index.items:
            self.fields[item.code] = LevelField(item.text)
        self.fields[OVERALL] = LevelField(_("All in all, the teaching in this course is"))
        if task.appraisal:
            self.fields["comment"] = Text(
                label=_("Comment (optional)"),
                help_text=_("The teacher reads it after the round closes, without your name."),
                rows=4,
                max_length=LONGEST_COMMENT,
                required=False,
                initial=task.appraisal.comment,
            )

    def sections(self) -> list[tuple[Indicator, list[BoundField]]]:
        return [(part, [self[item.code] for item in part.items]) for part in self.index.indicators]

    def faulty(self) -> list[BoundField]:
        return [field for field in self if field.errors]


class IndexForm(Form):
    seen = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, index: IndexVersion, *args: Any) -> None:
        super().__init__(*args, initial={"seen": index.number})
        self.codes = [part.code for part in index.indicators]
        for part in index.indicators:
            self.fields[f"name_{part.code}"] = forms.CharField(
                label=_("Primary indicator %(code)s") % {"code": part.code},
                max_length=indices.LONGEST_NAME,
                initial=part.name,
            )
            self.fields[f"weight_{part.code}"] = forms.IntegerField(
                label=_("Weight"), min_value=1, max_value=indices.HEAVIEST, initial=part.weight
            )
            self.fields[f"items_{part.code}"] = Text(
                label=_("Secondary indicators, one a line"),
                rows=6,
                initial="\n".join(item.text for item in part.items),
            )

    def sections(self) -> list[list[BoundField]]:
        parts = ("name", "weight", "items")
        return [[self[f"{part}_{code}"] for part in parts] for code in self.codes]

    def indicators(self) -> list[dict[str, Any]]:
        given = self.cleaned_data
        return [
            {
                "name": given[f"name_{code}"],
                "weight": given[f"weight_{code}"],
                "items": given[f"items_{code}"].splitlines(),
            }
            for code in self.codes
        ]


class PastRatingsForm(Form):
    name = forms.CharField(label=_("Name of the round"), max_length=100)
    held_on = forms.DateField(
        label=_("Held on"), widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    )
    scale = forms.ChoiceField(label=_("Scale"), choices=Scale.choices)
    group = forms.ChoiceField(
        label=_("Role of the raters"),
        help_text=_("For rows that name none."),
        choices=Group.choices,
        initial=Group.STUDENT,
    )
    file = forms.FileField(
        label=_("CSV or xlsx file"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"})
    )
