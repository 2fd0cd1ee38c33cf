"""The part of the assignment's form that says how it is graded: scale, points and rubric."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.utils import ErrorDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cies_app.forms.assignments import rubric_grid
from cies_app.forms.assignments.deadlines import ZonedForm
from cies_app.forms.assignments.rubric_points import shared_out
from cies_app.forms.assignments.rubrics import read_levels, read_rubric, write_levels
from cies_app.forms.base import Text
from cies_app.i18n.decimals import plain, read_percent, read_points, rounded
from cies_app.scheme import LatePenalty, RubricRow, Scale, Scheme, best_total
from cies_app.services.assignments import scheme_numbers, standards
from cies_app.services.assignments.assignments import Draft
from cies_app.services.assignments.rewording import with_identities

WAYS = {"pass_fail": _("Pass or fail"), "scale": _("On a scale"), "points": _("In points")}
_GRID_FIELD = re.compile(r"row\d+_")


def _line(label: Any, help_text: Any, **attributes: str) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off", **attributes})
    return forms.CharField(
        label=label, help_text=help_text, max_length=1000, required=False, widget=widget
    )


def _number(label: Any, help_text: Any) -> forms.CharField:
    return _line(label, help_text, inputmode="decimal")


class GradingForm(ZonedForm):
    """A button of the grid sends the form, which comes back changed and with nothing saved."""

    graded_as = forms.ChoiceField(choices=WAYS.items(), required=False, widget=forms.RadioSelect)
    passing = _line(_("Levels that qualify"), _("Best first, such as: A, B, C"))
    failing = _line(_("Levels that do not"), _("Best first, such as: D, F"))
    values = _line(
        _("What each level is worth, in %"),
        _("Best first, such as: 95, 85, 75, 50, 0. Without these, an LMS gets all or nothing."),
    )
    max_points = _number(_("Out of"), _("Such as 20. If empty, the rubric's total."))
    pass_points = _number(
        _("Pass mark"), _("Such as 12 or 60%. If empty, it is half of the maximum.")
    )
    late_percent = _number(_("Late penalty, in % a day"), _("Optional. Part of a day counts."))
    max_late_percent = _number(_("Whole penalty at most, in %"), _("Optional, such as 30."))
    tolerance = _number(
        _("Tolerance in double marking"),
        _("If two marks differ by no more than this, their mean counts."),
    )
    letters = forms.BooleanField(label=_("Turn the points into a letter"), required=False)
    boundaries = _line(
        _("Where each letter starts, in %"),
        _("Best first, such as: 90, 80, 70, 60, 0. These also set the pass mark."),
    )
    rubric = Text(
        label=_("Paste or type a whole rubric"),
        rows=2,
        max_length=70_000,
        required=False,
        # A pasted table may begin with an empty cell.
        strip=False,
        help_text=_(
            "A table from a spreadsheet, with the levels across the top and any weights and "
            "points. Or one row a line, such as “Structure: Clear (4), Uneven (2), Lost (0)”."
        ),
    )

    def __init__(self, data: Any, draft: Draft, initial: dict[str, Any]) -> None:
        self.draft, self.focus = draft, ""
        self._refusal: ValidationError | None = None
        self.command = data.get("grid", "") if data else ""
        saved = rubric_grid.grid_of(draft.scheme.rubric)
        self.grid = saved if data is None else rubric_grid.from_data(data)
        super().__init__(data, initial=initial | _initial(draft) | rubric_grid.as_data(saved))
        if self.command:
            self._edit_grid()
        self.fields |= {name: forms.CharField(required=False) for name in self.grid_data}

    @property
    def grid_data(self) -> dict[str, str]:
        return rubric_grid.as_data(self.grid)

    def _edit_grid(self) -> None:
        data: Any = copy(self.data)
        try:
            if self.command == "paste":
                self.grid, self.focus = self._with_paste(), rubric_grid.field_name("title", 0)
                data["rubric"] = ""
            elif self.command == "scale":
                self._scale_grid()
            else:
                self.focus = rubric_grid.edit(self.grid, self.command)
        except ValidationError as error:
            self._refusal = error
        for name in [each for each in data if _GRID_FIELD.match(each)]:
            del data[name]
        data.update(self.grid_data)
        self.data = data

    def _with_paste(self) -> rubric_grid.Grid:
        text = self.fields["rubric"].clean(self["rubric"].data)
        if not text.strip():
            return self.grid
        standards.check_rubric(rows := read_rubric(text, self._typed_maximum()))
        return rubric_grid.pasted_over(self.grid, rows)

    def _scale_grid(self) -> None:
        if not (most := self._typed_maximum()):
            raise ValidationError(gettext("Type the maximum under “Out of” first."))
        scored = [row for row in self.grid if any(cell.points for cell in row.cells)]
        rows = rubric_grid.rubric_of([replace(row, tie="") for row in scored])
        scheme_numbers.check_numbers(Scheme(rubric=rows))
        scaled = shared_out(rows, [max(row.points) for row in rows], most)
        for row, new in zip(scored, scaled, strict=True):
            cells = [cell for cell in row.cells if cell.points]
            for cell, points in zip(cells, reversed(new.points), strict=True):
                cell.points = str(points)

    def _typed_maximum(self) -> Decimal | None:
        typed = str(self["max_points"].data or "").strip()
        return read_points(typed) if typed and self["graded_as"].data == "points" else None

    def full_clean(self) -> None:
        if not self.command:
            return super().full_clean()
        self._errors, self.cleaned_data = ErrorDict(), {}
        return self.add_error("rubric", self._refusal) if self._refusal else None

    def is_valid(self) -> bool:
        return super().is_valid() and not self.command

    @property
    def ties(self) -> dict[str, Any]:
        return rubric_grid.TIES

    @property
    def grid_total(self) -> Decimal | None:
        try:
            return best_total(rubric_grid.rubric_of([replace(r, tie="") for r in self.grid]))
        except ValidationError:
            return None

    @property
    def grid_limits(self) -> dict[str, int]:
        return {"rows": standards.MAX_RUBRIC_ROWS, "levels": standards.MAX_ROW_LEVELS}

    @property
    def renamed(self) -> dict[str, RubricRow]:
        """The rows that the teacher says were only renamed, by their new titles."""
        rows = self.draft.scheme.rubric
        return {title: row for row in rows if (title := self.data.get(f"renamed_{row.key}"))}

    @contextmanager
    def _errors_on(self, name: str) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            self.add_error(name, error)

    def _read(self, name: str, read: Callable[[str], Decimal]) -> Decimal | None:
        with self._errors_on(name):
            if typed := self.cleaned_data.get(name):
                return read(typed)
        return None

    def scheme(self) -> Scheme:
        """For `clean`. What is wrong goes among the form's errors."""
        way, scheme = self.cleaned_data.get("graded_as"), Scheme(rubric=self._rows())
        if way == "points":
            scheme = self._in_points(scheme)
        elif way != "pass_fail":
            scheme = replace(scheme, scale=self._scale("values", is_needed=bool(way)))
        return scheme if self.errors else with_identities(scheme, [self.draft.scheme])

    def marking_tolerance(self) -> Decimal:
        if self.cleaned_data.get("graded_as") != "points":
            return self.draft.marking.tolerance
        return self._read("tolerance", read_points) or Decimal(0)

    def _rows(self) -> tuple[RubricRow, ...]:
        ids = {title: row.id for title, row in self.renamed.items()}
        with self._errors_on("rubric"):
            rows = () if self.has_error("rubric") else rubric_grid.rubric_of(self._with_paste())
            standards.check_rubric(rows)
            scheme_numbers.check_numbers(Scheme(rubric=rows))
            return tuple(replace(r, first_title=ids.get(r.title, r.first_title)) for r in rows)
        return ()

    def _in_points(self, scheme: Scheme) -> Scheme:
        most = self._read("max_points", read_points)
        if most is None and not (most := best_total(scheme.rubric)):
            if not self.errors.keys() & {"max_points", "rubric"}:
                cause = gettext("Give the points, such as 20, or give the rubric's levels points.")
                self.add_error("max_points", cause)
            return scheme
        lettered = self.cleaned_data.get("letters")
        passing = None if lettered else self._read("pass_points", lambda t: read_points(t, most))
        daily, whole = (self._read(n, read_percent) for n in ("late_percent", "max_late_percent"))
        penalty = LatePenalty(daily, Decimal(100) if whole is None else whole) if daily else None
        changes: dict[str, Any] = {
            "max_points": {"max_points": most},
            "pass_points": {"pass_points": passing},
            "late_percent": {"late_penalty": penalty},
        }
        # One at a time, so that each refusal stands by its own field.
        for name, change in changes.items():
            with self._errors_on(name):
                if not self.has_error("max_points"):
                    scheme_numbers.check_numbers(changed := replace(scheme, **change))
                    scheme = changed
        return replace(
            scheme, scale=self._scale("boundaries", is_needed=True) if lettered else None
        )

    def _scale(self, numbers: str, *, is_needed: bool) -> Scale | None:
        low, high = (read_levels(self.cleaned_data.get(n, "")) for n in ("failing", "passing"))
        if not (low or high or is_needed):
            return None
        with self._errors_on("failing" if high and not low else "passing"):
            standards.check_scale(scale := Scale(low + high, len(low)))
            with self._errors_on(numbers):
                return _numbered(scale, numbers, self.cleaned_data.get(numbers, ""))
        return None


def _numbered(scale: Scale, name: str, typed: str) -> Scale:
    # Spaces separate numbers too, though not the names of levels.
    pieces = read_levels(plain(typed).replace(" %", "%").replace(" ", ";"))
    numbers = tuple(map(read_percent, pieces))
    if name == "values":
        if numbers:
            scheme_numbers.check_values(scale := replace(scale, values=numbers))
        return scale
    # The worst letter always starts at nothing, so that may go unsaid.
    unsaid = (Decimal(0),) if len(numbers) == len(scale.levels) - 1 and all(numbers) else ()
    scheme_numbers.check_boundaries(scale := replace(scale, boundaries=unsaid + numbers))
    return scale


def _initial(draft: Draft) -> dict[str, Any]:
    scheme, scale = draft.scheme, draft.scheme.scale or Scale((), 0)
    penalty = scheme.late_penalty
    return {
        "graded_as": "points" if scheme.max_points else "scale" if scheme.scale else "pass_fail",
        "passing": write_levels(scale.levels[scale.pass_from :]),
        "failing": write_levels(scale.levels[: scale.pass_from]),
        "values": write_levels([str(each) for each in scale.values]),
        "boundaries": write_levels([str(each) for each in scale.boundaries]),
        "letters": bool(scheme.max_points and scheme.scale),
        # Left empty, it follows each change to the rubric.
        "max_points": None if scheme.scored_rows else scheme.max_points,
        "pass_points": scheme.pass_points,
        "late_percent": penalty and penalty.percent_per_day,
        "max_late_percent": penalty.max_percent if penalty and penalty.max_percent < 100 else None,
        "tolerance": rounded(draft.marking.tolerance) or None,
    }
