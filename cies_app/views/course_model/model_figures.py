"""A model's stored figures, put into words and tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cies_app.i18n.figures import ratio, signed
from cies_app.i18n.punctuation import listed
from cies_app.mark_steps import KEY_PREFIX
from cies_app.models import Course, Grade, ModelReport
from cies_app.services.course_model.figures import MIN_STUDENTS_TO_TELL, Figures
from cies_app.services.course_model.pairs import GRADE
from cies_app.services.course_model.reports import Overview
from cies_app.views.course_model import model_plots
from cies_app.views.course_model.model_methods import method_of
from grading.network.agreement import MIN_WEIGHTED_KAPPA

BASES = {
    "version": gettext_lazy("The version in use"),
    "model": gettext_lazy("The model, all versions"),
    "criteria": gettext_lazy("Criteria"),
}


@dataclass(frozen=True)
class Finding:
    """What can be said against the standard, for someone who reads nothing else."""

    tone: str
    title: str
    sentences: list[str]


def shown(course: Course, overview: Overview, query: Mapping[str, Any]) -> dict[str, Any]:
    figures = _current(course, overview.report)
    first = _most_telling(course, figures)
    bases = [basis for basis in BASES if basis == first or figures.get(basis)]
    basis = query["basis"] if query.get("basis") in bases else first
    kinds = dict(sorted(figures.get(basis, {}).items(), key=lambda kind: kind[1]["order"]))
    key = query["grade"] if query.get("grade") in kinds else GRADE
    tested = (run.figures["card"] for run in overview.runs if run.figures)
    versions = figures.get("versions", {})
    context = {
        "basis": basis,
        "bases": [(each, BASES[each]) for each in bases],
        "key": key,
        "kinds": [(each, _title(each, kind), kind["flags"]) for each, kind in kinds.items()],
        "kind": (kind := kinds.get(key)),
        "finding": _finding(course, overview.report, basis, key),
        "versions": [(each, versions.get(each.version)) for each in overview.versions],
        "criteria_in_use": versions.get(""),
        "by_point": figures.get("points", ()),
        **method_of(course.model, course.marks_model, key),
        **_from_card(course.model.figures if course.model else next(tested, {})),
    }
    return context | _about(key, kind) if kind else context


def headline(course: Course) -> Finding:
    """Of what is in use. A flag on any of its grades counts."""
    report = getattr(course, "model_report", None) or ModelReport(stale=False)
    figures = _current(course, report)
    basis = _most_telling(course, figures)
    flagged = {key: kind for key, kind in figures.get(basis, {}).items() if kind["flags"]}
    if not flagged or GRADE in flagged:
        return _finding(course, report, basis, GRADE)
    titles = [_title(key, kind) for key, kind in flagged.items()]
    return Finding("poor", _("Below the standard"), [listed(titles)])


def _current(course: Course, report: ModelReport) -> Figures:
    """Without the figures of a version that has since been replaced."""
    if course.model and report.figures.get("in_use") == course.model.version:
        return report.figures
    return {name: each for name, each in report.figures.items() if name != "version"}


def _most_telling(course: Course, figures: Figures) -> str:
    """The version in use, once it can be judged alone: older ones must not hide its faults."""
    if course.model is None:
        return "criteria"
    return "version" if figures.get("version", {}).get(GRADE, {}).get("judged_on") else "model"


def _finding(course: Course, report: ModelReport, basis: str, key: str) -> Finding:
    if report.stale and not report.figures:
        return Finding("", _("Being counted"), [_("The figures will be here in a moment.")])
    kind = report.figures.get(basis, {}).get(key)
    if not kind or not kind["judged_on"]:
        waiting = _(
            "It takes released grades of both kinds, from at least %(least)d students, "
            "that were not confirmed in bulk."
        )
        return Finding("", _("Too early to tell"), [waiting % {"least": MIN_STUDENTS_TO_TELL}])
    in_use = course.model.version if course.model else ""
    if basis == "model" and in_use and report.figures["versions"].keys() - {"", in_use}:
        return _against_the_standard(kind, [_("These figures include versions no longer in use.")])
    return _against_the_standard(kind, [])


def _against_the_standard(kind: Figures, caveats: list[str]) -> Finding:
    if kind["judged_on"] != "blind":
        caveats.append(
            _(
                "Too few grades were given with the verdict hidden, so this rests on grades "
                "given with it in view. Those tend to agree more."
            )
        )
    if kind["flags"]:
        return Finding("poor", _("Below the standard"), [*map(_flag, kind["flags"]), *caveats])
    if (low := kind[kind["judged_on"]]["weighted_kappa"]["low"]) < MIN_WEIGHTED_KAPPA:
        unsure = _("With so few grades, weighted kappa could be as low as %(low)s.")
        caveats.append(unsure % {"low": ratio(low)})
    unchecked = []
    if not (kind["beside_teachers"] and kind["teachers"]["weighted_kappa"]):
        unchecked.append(_("Too little is double marked to compare it with a second teacher."))
    if not kind["groups"]["rows"]:
        unchecked.append(_("No groups of students have been compared."))
    if caveats:
        return Finding("caution", _("No flag, but not yet proven"), caveats + unchecked)
    return Finding("good", _("Meets the standard with the verdict hidden"), unchecked)


def _from_card(card: Figures) -> dict[str, Any]:
    try:
        return {
            "learning_curve": model_plots.learning_curve(card["learning_curve"]),
            "held_out_calibration": model_plots.calibration(card["calibration"]),
            "held_out_error": ratio(card["calibration_error"]),
        }
    except (KeyError, TypeError, ValueError):
        # An uploaded card may hold anything, and the page must still open to take it away.
        return {}


def _title(key: str, kind: Figures) -> str:
    if key == GRADE:
        return _("Qualified or not")
    if key.startswith(KEY_PREFIX):
        lowest = kind["levels"][int(key.removeprefix(KEY_PREFIX))]
        return _("Mark, with a pass from %(share)s") % {"share": lowest}
    ends = {"best": kind["levels"][-1], "worst": kind["levels"][0]}
    return kind["title"] or _("Scale from %(best)s to %(worst)s") % ends


def _flag(flag: Figures) -> str:
    sentences = {
        "weighted_kappa": _("Weighted kappa is %(value)s. The standard is at least %(limit)s."),
        "below_teachers": _(
            "Weighted kappa is %(value)s below that between teachers. "
            "The standard is at most %(limit)s."
        ),
        "mean_difference": _(
            "The proposals are more lenient than the teachers, by %(value)s standard deviations. "
            "The standard is at most %(limit)s."
        )
        if flag["value"] > 0
        else _(
            "The proposals are harsher than the teachers, by %(value)s standard deviations. "
            "The standard is at most %(limit)s."
        ),
        "group_difference": _(
            "For the group “%(group)s”, proposals and grades differ by %(signed)s standard "
            "deviations. The standard is at most %(limit)s either way."
        ),
    }
    value = abs(flag["value"]) if flag["kind"] == "mean_difference" else flag["value"]
    # A value that only just misses must not read the same as its limit.
    places = 3 if ratio(abs(value)) == ratio(flag["limit"]) else 2
    return sentences[flag["kind"]] % {
        "value": ratio(value, places),
        "signed": signed(value, places),
        "limit": ratio(flag["limit"]),
        "group": flag["group"],
    }


def _about(key: str, kind: Figures) -> dict[str, Any]:
    samples = [
        (_("Verdict hidden"), kind["blind"]),
        (_("All grades"), kind["all"]),
        (_("Two teachers"), kind["teachers"]),
    ]
    names = [Grade(level).label for level in kind["levels"]] if key == GRADE else kind["levels"]
    places = list(range(len(names)))
    if key.startswith(KEY_PREFIX):
        # Few of a mark's many steps are ever given.
        tables = [sample["confusion"] for _name, sample in samples[:2]]
        places = [at for at in places if any(any(t[at]) or any(r[at] for r in t) for t in tables)]
    return {
        "samples": samples,
        "kappas": model_plots.kappas(samples),
        "matrices": [
            (title, _best_first(names, places, sample["confusion"]))
            for title, sample in samples[:2]
            if sample["pairs"]
        ],
        "level_names": [names[at] for at in reversed(places)],
        "calibration": model_plots.calibration((kind["calibration"] or {}).get("bins", ())),
        "drift": model_plots.drift(kind["weeks"]),
        "gaps": model_plots.gaps(kind["groups"]["rows"]),
    }


def _best_first(
    names: list[Any], places: list[int], confusion: list[list[int]]
) -> list[tuple[Any, list[int]]]:
    order = places[::-1]
    return [(names[row], [confusion[row][column] for column in order]) for row in order]
