"""A rubric with points, as it is pasted and as it is built in the form."""

from dataclasses import replace
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.forms.assignments.rubric_points import shared_out
from cies_app.forms.assignments.rubrics import read_rubric
from cies_app.models import Assignment
from cies_app.scheme import LatePenalty, Scale, Scheme, best_total
from cies_app.services.assignments.assignments import Marking, draft_of
from tests.cies_app.classroom import signed_in, url
from tests.cies_app.services.totals.schemes import CONTENT, give, levels, numbers, talk, work
from tests.cies_app.services.totals.test_proposals import TIED
from tests.cies_app.views.desk.marking import fresh
from tests.cies_app.views.queue.test_setting import as_shown

WEIGHTED = [
    "|Weight|Good|Fair|Poor\nIdeas|60%|a|b|c\nVoice|40%|d|e|f\nTotal|100%",
    "Criterion|Good|Fair|Poor|Weighting (%)|Score|Comments\nIdeas|a|b|c|60\nVoice|d|e|f|40",
    "Weight|Row|Good|Fair|Poor\n0,6|Ideas|a|b|c\n0,4|Voice|d|e|f",
    "Talks||\n#|项目|权重|Good|Fair|Poor\n1|Ideas|\uff16\uff10\uff05|a|b|c\n2|Voice|40%|d|e|f",
    "|Osuus|Good|Fair|Poor\nIdeas|3|a|b|c\nVoice|2|d|e|f",
    "|Osuus|Good|Fair|Poor\nIdeas|60%|4|2|0\nVoice|40%|4|2|0",
    "|Weight|Poor (0)|Fair (2)|Good (4)\nIdeas|x3|c|b|a\nVoice|x2|f|e|d",
    "|Weight|2 - Good|Fair 1 pt|Poor: 0\nIdeas|3|a|b|c\nVoice|2|d|e|f",
    "|Good|Fair|Poor\nPoints|4|2|0\nIdeas (60%)|a|b|c\nVoice (40%)|d|e|f",
    "|Max points|Good|Fair|Poor\nIdeas|12|a|b|c\nVoice|8|d|e|f",
    "|Good|Fair|Poor\nIdeas|12|6|0\nVoice|8|4|0",
    "|Good|Pts|Fair|Pts|Poor|Pts\nIdeas|a|12|b|6|c|0\nVoice|d|8|e|4|f|0",
    "|Good|Fair|Poor\nIdeas|a (12 pts)|6 points: b|c (0 pts)\nVoice|d (8分)|e (3-4 pts)|f (0 pts)",
    "Ideas (60%): Good, Fair, Poor\nVoice (40%)\n- Good (2): d\n- Fair (1): e\n- Poor (0): f",
]


@pytest.mark.parametrize("pasted", WEIGHTED)
def test_weights_and_points_become_points_and_never_a_level(pasted):
    rows = read_rubric(pasted.replace("|", "\t").replace("\n", "\r\n"), Decimal(20))
    assert [(row.title, row.levels, row.points) for row in rows] == [
        ("Ideas", ("Poor", "Fair", "Good"), numbers(0, 6, 12)),
        ("Voice", ("Poor", "Fair", "Good"), numbers(0, 4, 8)),
    ]


def test_a_number_in_a_name_or_a_description_is_no_points():
    (row,) = read_rubric("\tBand 2\tBand 1\nSources\tAt least: 3\tNone (0)")
    assert (row.levels, row.points) == (("Band 1", "Band 2"), ())
    assert row.descriptions == ("None (0)", "At least: 3")


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("|Weight|Good|Poor\nIdeas|60%|a|b\nVoice|30%|c|d", "add up to 90 percent"),
        ("|Weight|Good|Poor\nIdeas|60%|a|b\nVoice||c|d", "Give “Voice” a weight"),
        ("|Weight|Good|Poor\nIdeas|high|a|b", "is not a number: “high”"),
        ("|Weight|Good|Poor\nIdeas|0|a|b", "some points or a weight"),
        ("Ideas: Good (2), Poor", "or to none"),
    ],
)
def test_a_paste_that_does_not_add_up_is_explained(pasted, cause):
    with pytest.raises(ValidationError, match=cause):
        read_rubric(pasted.replace("|", "\t"))


CELLS = st.sampled_from(["", "Weight", "Points", "#", "Total", "Good (2)", "a", "0", "5%", '"'])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.lists(CELLS, max_size=5).map("\t".join), max_size=4).map("\n".join))
def test_any_table_is_read_or_refused_and_no_weight_is_a_level(pasted):
    try:
        rows = read_rubric(pasted)
    except ValidationError:
        return
    assert all("Weight" not in row.levels for row in rows)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 99), min_size=1, max_size=12), st.integers(1, 100_000))
def test_weighted_rows_add_up_exactly(weights, cents):
    total = Decimal(cents) / 100
    rows = shared_out([CONTENT] * len(weights), numbers(*weights), total)
    assert best_total(rows) == total
    for row, weight in zip(rows, weights, strict=True):
        assert abs(row.points[-1] - total * weight / sum(weights)) < Decimal("0.01")
        assert list(row.points) == sorted(row.points)


def test_the_form_keeps_all_that_is_typed_and_changes_nothing_untouched(teacher, course):
    client, address = signed_in(teacher), url("new_assignment", course)
    typed = {"title": "Talk", "graded_as": "points", "max_points": "20 points", "letters": "on"}
    typed |= {"passing": "A, B", "failing": "F", "boundaries": "87,5% 60%", "tolerance": "1,5"}
    typed |= {"late_percent": "10%", "rubric": WEIGHTED[0].replace("|", "\t")}
    client.post(address, as_shown(client.get(address)) | typed)
    draft = draft_of(teacher, assignment := Assignment.objects.get())
    letters = Scale(("F", "B", "A"), 1, boundaries=numbers(0, 60, 87.5))
    assert replace(draft.scheme, rubric=()) == Scheme(letters, (), 20, None, LatePenalty(10))
    assert (best_total(draft.scheme.rubric), draft.marking) == (20, Marking(tolerance=1.5))
    address = url("edit_assignment", assignment)
    assert client.post(address, as_shown(client.get(address))).status_code == 302
    assert draft_of(teacher, Assignment.objects.get()) == draft


def test_the_grid_works_without_scripts_and_its_rows_keep_their_marks(teacher, course):
    assignment = talk(teacher, course, scheme := replace(TIED, rubric=(CONTENT, TIED.rubric[1])))
    give(teacher, submission := work(assignment, "ana"), rubric=levels(1, 2))
    client, address = signed_in(teacher), url("edit_assignment", assignment)
    form = as_shown(client.get(address)) | {"row0_title": "Physics", "max_points": "10"}
    assert "adds up to 20 points, but" in client.post(address, form).text
    for command in ("up 1", "add_row", "remove_row 2", "scale", "add_level 1 1", "up x", "?"):
        form = as_shown(client.post(address, form | {"grid": command}))
    assert assignment.current_criteria().scheme == scheme
    form |= {"row1_level1_name": "Full", "row1_level1_points": "5"}
    (asked,) = client.post(address, form).context["consequences"]
    client.post(address, form | {"confirmed": asked.sentence})
    decision = fresh(submission).decision
    marks = [(row.title, row.levels[at], row.tie) for row, at in decision.rubric_rows]
    content, delivery = (row.tie for row in scheme.rubric)
    assert marks == [("Delivery", "Fluent", delivery), ("Physics", "Sound", content)]
    assert decision.label == "7.75/10"
