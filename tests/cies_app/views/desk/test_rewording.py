"""Which row or level of an edited scheme is taken for which earlier one."""

import random
from dataclasses import replace

import pytest

from cies_app.grade_value import GradeValue
from cies_app.scheme import RubricRow, Scheme
from cies_app.services.assignments.rewording import with_identities


@pytest.mark.parametrize(
    ("before", "after", "ids"),
    [
        ("Poor, Good", "Good, Poor", "Good, Poor"),
        ("E, D, C", "1, 2, 3", "E, D, C"),
        ("Poor, Godo", "Poor, Fair, Good", "Poor, Fair, Godo"),
        ("C, B, A", "B, A, A+", "B, A, A+"),
        ("Poor, Good", "Poor, Quite good, Very good", "Poor, Quite good, Very good"),
    ],
)
def test_a_level_is_known_by_its_name_its_rank_or_a_like_name(before, after, ids):
    old, new = (Scheme(rubric=(RubricRow("Row", tuple(x.split(", "))),)) for x in (before, after))
    assert with_identities(new, [old]).rubric[0].level_ids == tuple(ids.split(", "))


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        ("Strcuture", "Structure", True),
        ("Content", "Content and ideas", True),
        ("内容完整姓", "内容完整性", True),
        ("Content", "Eye contact", False),
        ("Question 1", "Question 2", False),
    ],
)
def test_another_title_in_the_same_place_is_another_row(before, after, same):
    old, new = (Scheme(rubric=(RubricRow(title, ("No", "Yes")),)) for title in (before, after))
    assert (with_identities(new, [old]).rubric[0].id == before) == same


@pytest.mark.parametrize("seed", range(40))
def test_no_run_of_rewordings_moves_and_additions_loses_or_shifts_a_mark(seed):
    lot = random.Random(seed)

    def word():
        return "".join(lot.choices("abcdefghijklmnopqrstuvwxyz", k=9))

    # Each row as the teacher types it, with the name of the level that was given.
    typed = [{"title": word(), "levels": [word(), word()]} for _row in range(3)]
    for row in typed:
        row["given"] = lot.choice(row["levels"])

    def scheme():
        return Scheme(rubric=tuple(RubricRow(row["title"], tuple(row["levels"])) for row in typed))

    versions = [first := scheme()]
    marks = {
        row.key: row.levels.index(t["given"]) for row, t in zip(first.rubric, typed, strict=True)
    }
    value = GradeValue("qualified", None, marks, first)
    for _edit in range(12):
        row = lot.choice(typed)
        levels, at = row["levels"], lot.randrange(len(row["levels"]))
        match lot.choice(["title", "level", "add", "rows", "levels"]):
            case "title":
                row["title"] = row["title"][1:] + lot.choice("xyz")
            case "level":
                old, levels[at] = levels[at], word()
                row["given"] = levels[at] if row["given"] == old else row["given"]
            case "add":
                levels.insert(at, word())
            case shuffled:
                lot.shuffle(typed if shuffled == "rows" else levels)
        latest = with_identities(scheme(), versions)
        versions.insert(0, Scheme.from_dict(latest.as_dict()))
        assert with_identities(latest, versions) == versions[0]
        assert value.reworded(latest) == value.on(latest)
        shown = [(row.title, row.levels[at]) for row, at in value.on(latest).rubric_rows]
        assert shown == [(row["title"], row["given"]) for row in typed]


def test_a_name_that_is_used_again_takes_no_marks_from_the_level_that_had_it():
    row = RubricRow("Row", ("Poor", "Good"))
    versions = [Scheme(rubric=(row,))]
    for levels in (("Weak", "Good"), ("Poor", "Weak", "Good")):
        versions.insert(0, with_identities(Scheme(rubric=(replace(row, levels=levels),)), versions))
    ((latest, at),) = GradeValue("", None, {row.key: 0}, versions[-1]).on(versions[0]).rubric_rows
    assert latest.levels[at] == "Weak"
