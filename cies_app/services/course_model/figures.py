"""How well a course's verdicts agree with its teachers, as plain data for the model page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.utils import timezone

from cies_app.mark_steps import MarkSteps
from cies_app.models import Course
from cies_app.scheme import Scheme
from cies_app.services.course_model import groups, pairs
from cies_app.services.course_model.pairs import GRADE, Pair
from cies_app.services.course_model.point_figures import point_figures
from grading.network import agreement as measuring

# With fewer, a flag or its absence would mostly be luck.
MIN_STUDENTS_TO_TELL = 20
MAX_WEEKS = 16
MAX_VERSIONS = 20
MAX_FINER_GRADES = 24

Figures = dict[str, Any]


def figures_of(course: Course, earlier: Figures) -> Figures:
    """Of the criteria, of all versions of the model, and of the one in use.

    `earlier` is what the page has shown so far.
    """
    schemes = pairs.schemes_of(course)
    blind, standing = pairs.with_verdicts(course, schemes)
    teachers = list(pairs.between_teachers(course, schemes))
    group_of = groups.groups_in(course)
    in_use = course.model.version if course.model else None
    versions = {pair.version for pair in blind + standing}
    bases = {"criteria": {""}, "model": versions - {""}}
    if in_use in versions and bases["model"] != {in_use}:
        bases["version"] = {in_use}
    figures: Figures = {"in_use": in_use, "versions": _by_version(blind, standing)}
    figures["points"] = point_figures(course)
    for basis, its_versions in bases.items():
        own = [[one for one in each if one.version in its_versions] for each in (blind, standing)]
        kinds = figures[basis] = {}
        for key, kind in _kinds_of_grade(schemes.values()).items():
            its_blind, its_all, its_teachers = (_with(key, each) for each in (*own, teachers))
            if not (its_all or (key == GRADE and (its_blind or its_teachers))):
                continue
            if basis == "version":
                # Figures for a part as well as the whole would give away those for the rest.
                gaps = figures["model"][key]["groups"]
            else:
                shown = earlier.get(basis, {}).get(key, {}).get("groups")
                gaps = _gaps(key, its_all, group_of, shown)
            levels = len(kind["levels"])
            kinds[key] = kind | _compare(key, levels, its_blind, its_all, its_teachers, gaps)
    return figures


def _kinds_of_grade(schemes: Iterable[Scheme]) -> dict[str, Figures]:
    """A scale has no title. The order is stated, since a database may sort a JSON object's keys."""
    finer: dict[str, tuple[str, Sequence[str]]] = {}
    for scheme in schemes:
        if scheme.scale:
            finer[scheme.scale.key] = "", scheme.scale.levels
        if steps := MarkSteps.of(scheme):
            finer[steps.key] = "", steps.levels
        finer |= {row.key: (row.title, row.levels) for row in scheme.rubric}
    kinds = [(GRADE, ("", ("unqualified", "qualified"))), *list(finer.items())[-MAX_FINER_GRADES:]]
    return {
        key: {"order": order, "title": title, "levels": list(levels)}
        for order, (key, (title, levels)) in enumerate(kinds)
    }


def _with(key: str, sample: list[Pair]) -> list[Pair]:
    return [pair for pair in sample if key in pair.given and key in pair.proposed]


def _sides(key: str, sample: Sequence[Pair]) -> tuple[list[int], list[int]]:
    return [pair.given[key] for pair in sample], [pair.proposed[key] for pair in sample]


def _agreement(key: str, levels: int, sample: Sequence[Pair]) -> measuring.Agreement:
    return measuring.agreement(*_sides(key, sample), [pair.student for pair in sample], levels)


def _compare(
    key: str,
    levels: int,
    blind: list[Pair],
    standing: list[Pair],
    teachers: list[Pair],
    gaps: Figures,
) -> Figures:
    samples = {"blind": blind, "all": standing, "teachers": teachers}
    measured = {name: _agreement(key, levels, sample) for name, sample in samples.items()}
    enough = {name for name, each in measured.items() if each.students >= MIN_STUDENTS_TO_TELL}
    # Where all grades and verdicts are alike there is no kappa, and nothing is shown either way.
    judged_on = next(
        (name for name in ("blind", "all") if name in enough and measured[name].weighted_kappa), ""
    )
    flags = (
        ()
        if not judged_on
        else measuring.flags(
            measured[judged_on],
            measured["teachers"] if "teachers" in enough else None,
            {row["group"]: row["difference"] for row in gaps["rows"]},
        )
    )
    return {
        **{name: asdict(each) for name, each in measured.items()},
        "judged_on": judged_on,
        "beside_teachers": "teachers" in enough,
        "flags": [asdict(flag) for flag in flags],
        "groups": gaps,
        "weeks": _by_week(key, levels, standing),
        "calibration": _calibration(samples[judged_on or "all"]) if key == GRADE else None,
    }


def _gaps(
    key: str, sample: list[Pair], group_of: Mapping[str, str], earlier: Figures | None
) -> Figures:
    students = {pair.student for pair in sample}
    # Were a figure to move with each release, it would tell that one student's group.
    if earlier and earlier["rows"] and groups.too_few_since(earlier, len(students), len(sample)):
        return earlier
    shown, hidden = groups.safe_to_show({student: group_of.get(student) for student in students})
    members = defaultdict(list)
    for pair in sample:
        members[group_of.get(pair.student)].append(pair)
    everyone = _sides(key, sample)
    rows = [
        {
            "group": group,
            "difference": measuring.mean_difference(*_sides(key, members[group]), everyone),
        }
        for group in sorted(shown)
    ]
    return {"rows": rows, "hidden": hidden, "students": len(students), "pairs": len(sample)}


def _by_week(key: str, levels: int, sample: list[Pair]) -> list[Figures]:
    zone = timezone.get_default_timezone()
    weeks = defaultdict(list)
    for pair in sample:
        day = pair.decided_at.astimezone(zone).date()
        weeks[day - timedelta(days=day.weekday())].append(pair)
    return [
        {"monday": monday.isoformat(), **_in_brief(_agreement(key, levels, weeks[monday]))}
        for monday in sorted(weeks)[-MAX_WEEKS:]
    ]


def _calibration(sample: list[Pair]) -> Figures:
    scored = [pair for pair in sample if pair.probability is not None and pair.version]
    qualified = [bool(pair.given[GRADE]) for pair in scored]
    return asdict(measuring.calibration(qualified, [pair.probability or 0 for pair in scored]))


def _by_version(blind: list[Pair], standing: list[Pair]) -> Figures:
    recent = list(dict.fromkeys(pair.version for pair in reversed(standing)))[:MAX_VERSIONS]
    return {
        version: {
            name: _in_brief(_agreement(GRADE, 2, [one for one in each if one.version == version]))
            for name, each in (("blind", blind), ("all", standing))
        }
        for version in recent
    }


def _in_brief(measured: measuring.Agreement) -> Figures:
    whole = asdict(measured)
    return {name: whole[name] for name in ("pairs", "accuracy", "mean_difference")}
