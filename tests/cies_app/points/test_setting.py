"""Writing an assignment's points, on the form and over REST."""

import pytest

from cies_app.models import Assignment, Job
from cies_app.services.ticking.ticks import tick
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import signed_in, url
from tests.cies_app.points.talks import CRITERIA, MASS

ANSWER = "Metals tire under repeated loads. Firstly, cracks start at sharp corners."


def as_shown(page):
    form = page.context["form"]
    values = {name: form[name].value() for name in form.fields}
    return {name: value for name, value in values.items() if value not in (None, False)}


def save(teacher, address, **changes):
    client = signed_in(teacher)
    return client.post(address, as_shown(client.get(address)) | changes)


def listed(assignment):
    criteria = assignment.current_criteria().criteria
    return [(point.text, point.required) for point in criteria.points], criteria.misconceptions


def test_a_pasted_list_becomes_hidden_points(teacher, course):
    typed = "Key points:\r\n1. Cracks grow.\r\n\r\n• Steel has a limit. (optional)"
    changes = {"title": "Fatigue", "new_points": typed, "new_misconceptions": "- Metal heals."}
    assert save(teacher, url("new_assignment", course), **changes).status_code == 302
    points, (misconception,) = listed(assignment := Assignment.objects.get())
    assert points == [("Cracks grow.", True), ("Steel has a limit.", False)]
    assert (misconception.text, assignment.share_points) == ("Metal heals.", False)


def test_a_model_answer_is_proposed_as_points_and_nothing_is_saved(teacher, course):
    address = url("new_assignment", course)
    page = save(teacher, address, new_points="Rust helps.", model_answer=ANSWER, propose="")
    assert as_shown(page)["new_points"].splitlines() == [
        "Rust helps.",
        "Metals tire under repeated loads.",
        "Cracks start at sharp corners.",
    ]
    assert "Nothing was saved" not in page.text
    assert "No point was found" in save(teacher, address, model_answer="Hi.", propose="").text
    forgotten = save(teacher, address, title="Fatigue", model_answer=ANSWER)
    assert (as_shown(forgotten)["model_answer"], Assignment.objects.count()) == (ANSWER, 0)
    proposed = Caller(teacher).post("proposed_points", course, model_answer=ANSWER, status=200)
    assert len(proposed["points"]) == 2


def test_saving_the_form_unchanged_or_sharing_scores_nothing_again(teacher, assignment, lacking):
    assert save(teacher, url("edit_assignment", assignment), share_points="on").status_code == 302
    assert (assignment.current_criteria().number, Assignment.objects.get().share_points) == (
        1,
        True,
    )
    assert not Job.objects.filter(kind=Job.Kind.RESCORE).exists()


def test_a_point_keeps_its_key_when_reworded_and_when_it_is_removed_and_typed_again(
    teacher, assignment, lacking
):
    tick(teacher, lacking, "mass", "covered")
    address, reworded = url("edit_assignment", assignment), "Any mass has the same period."
    assert "It has learnt from 1 tick." in signed_in(teacher).get(address).text
    save(teacher, address, point_text_mass=reworded, point_kind_gravity="required")
    points = assignment.current_criteria().criteria.points
    assert (points[1].key, points[1].text, points[2].required) == ("mass", reworded, True)
    assert Job.objects.filter(kind=Job.Kind.RESCORE).count() == 1
    save(teacher, address, point_kind_mass="remove")
    assert len(listed(assignment)[0]) == 2
    save(teacher, address, new_points=f"{reworded.upper()}\n{MASS.text}")
    keys = [point.key for point in assignment.current_criteria().criteria.points]
    assert (keys[2], len(set(keys))) == ("mass", 4)


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"new_points": MASS.text.lower()}, "comes twice"),
        ({"new_misconceptions": MASS.text}, "comes twice"),
        ({"new_points": "\n".join(f"Claim number {n} holds." for n in range(28))}, "at most 30"),
        ({"new_points": "word " * 200}, "longer than 600"),
        ({"point_text_mass": "?!"}, "as a sentence"),
        ({"min_points": 4}, "the list has 3"),
    ],
)
def test_faulty_points_are_refused_and_kept_on_the_form(teacher, assignment, changes, refusal):
    page = save(teacher, url("edit_assignment", assignment), **changes)
    assert refusal in page.text
    assert all(as_shown(page)[name] == str(value) for name, value in changes.items())
    assert assignment.current_criteria().number == 1


def test_a_copy_is_tied_to_its_original(teacher, course, assignment):
    save(teacher, f"{url('new_assignment', course)}?copy={assignment.pk}")
    Caller(teacher).post("assignments", course, copy_of=str(assignment.pk))
    copies = Assignment.objects.filter(copied_from=assignment)
    assert [each.current_criteria().criteria.points for each in copies] == [CRITERIA.points] * 2


def test_points_go_back_over_rest_as_they_came(teacher, course):
    caller = Caller(teacher)
    points = [{"text": "Cracks grow."}, {"text": "Steel has a limit.", "required": False}]
    criteria = {"bands": {}, "points": points, "min_points": 2}
    made = caller.post("assignments", course, title="Fatigue", criteria=criteria)
    first, second = made["criteria"]["points"]
    assert (first["required"], second["required"]) == (True, False)
    changes = made["criteria"] | {"points": [first | {"text": "A crack grows."}, second]}
    saved = caller.send("patch", "assignment", made["id"], criteria=changes, status=200)
    assert saved["assignment"]["criteria"] == changes
    for faulty in ([first], [first, first], [first, second | {"key": first["key"]}]):
        caller.send("patch", "assignment", made["id"], criteria={"points": faulty}, status=400)


def test_the_preview_says_how_points_would_move_the_verdicts(teacher, assignment):
    changes = {"points": [{"text": "Something new is said."}]}
    assert Caller(teacher).post("preview", assignment, criteria=changes, status=200)["adds_points"]
