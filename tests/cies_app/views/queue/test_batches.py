import re

from cies_app.models import Decision, Submission
from cies_app.scheme import Scale, Scheme
from cies_app.services.assignments.assignments import Marking, change_assignment
from cies_app.services.queues.batches import Limits
from grading.assessment import ProposedLevel
from grading.criteria import Band, Criteria
from tests.cies_app.classroom import assess, decide, signed_in, url


def ticked(page):
    return re.findall(r'name="seen" value="([^"]+)"', page.text)


def states(*submissions):
    return [Submission.objects.get(pk=each.pk).state for each in submissions]


def test_only_plain_verdicts_are_confirmed(teacher, assignment, work):
    plain = [work("A"), work("B", verdict="qualified")]
    others = [
        work("C", blind=True),
        work("D", look_closely=("doubtful",)),
        work("E", verdict="cannot_assess"),
    ]
    client, address = signed_in(teacher), url("bulk", assignment)
    summary = client.post(address)
    assert "2 verdicts to confirm" in summary.text
    assert [row for row, _ in summary.context["summary"].left_out] == others
    assert not Decision.objects.exists()
    forced = [f"{each.pk}:{each.assessment_id}::" for each in others]
    page = client.post(address, {"step": "both", "seen": ticked(summary) + forced})
    assert "3 submissions were left as they are" in page.text
    assert states(*plain, *others) == ["released"] * 2 + ["assessed"] * 3
    given = Decision.objects.order_by("pk").values_list("grade", "how")
    assert list(given) == [("unqualified", "bulk"), ("qualified", "bulk")]
    assert client.get(url("assignment", assignment)).context["by_state"]["released"] == 2


def test_what_changed_or_arrived_after_the_summary_is_left_alone(
    teacher, colleague, assignment, work
):
    same, rescored, decided = work("A"), work("B"), work("C")
    client, address = signed_in(teacher), url("bulk", assignment)
    seen = ticked(client.get(address))
    assess(rescored, verdict="qualified")
    decide(colleague, decided)
    arrived = work("D")
    client.post(address, {"step": "both", "seen": seen})
    assert states(same, rescored, decided, arrived) == [
        "released",
        "assessed",
        "decided",
        "assessed",
    ]


def test_the_summary_is_of_the_ticked_rows_or_else_of_the_filter(teacher, assignment, work):
    one, two = work("A"), work("B", verdict="qualified")
    client, address = signed_in(teacher), url("bulk", assignment) + "?verdict=qualified"
    for form, expected in (({}, two), ({"key": one.pk}, one)):
        assert [seen[:36] for seen in ticked(client.post(address, form))] == [str(expected.pk)]


def test_a_bulk_grade_whose_verdict_has_moved_is_not_released_in_bulk(teacher, assignment, work):
    moved, watched, undecided = work("A"), work("B", look_closely=("doubtful",)), work("C")
    decide(teacher, moved, how="bulk")
    decide(teacher, watched)
    assess(moved, verdict="qualified")
    client, address = signed_in(teacher), url("bulk", assignment) + "?action=release"
    client.post(address, {"step": "release", "seen": ticked(client.get(address))})
    assert states(moved, watched, undecided) == ["decided", "released", "assessed"]


def test_the_summary_names_the_level_and_leaves_out_what_has_none(teacher, assignment, work):
    scale, outdated = Scale(("F", "D", "Merit"), 2), work("Z")
    change_assignment(teacher, assignment, "Talk", "", Criteria(), scheme=Scheme(scale))
    work("A", levels={scale.key: ProposedLevel(1, (0.2, 0.7, 0.1))})
    without = work("B")
    client, address = signed_in(teacher), url("bulk", assignment)
    page = client.get(address)
    assert page.context["summary"].by_label == [(("unqualified", "D"), 1)]
    assert [row for row, _ in page.context["summary"].left_out] == [outdated, without]
    client.post(address, {"step": "confirm", "seen": ticked(page)})
    assert Decision.objects.get().level_name == "D"


def test_double_marked_work_is_never_offered(teacher, assignment, work):
    criteria = Criteria({"seconds": Band(low=1)})
    change_assignment(
        teacher, assignment, "Talk", "", criteria, marking=Marking(double_marking=True)
    )
    work("A")
    page = signed_in(teacher).get(url("bulk", assignment))
    assert (ticked(page), "two independent marks" in page.text) == ([], True)


def test_a_damaged_form_changes_nothing(teacher, assignment, assessed):
    client = signed_in(teacher)
    for form in ({"key": "x"}, {"step": "both", "seen": f"{assessed.pk}:1e9::"}):
        assert "was damaged" in client.post(url("bulk", assignment), form, follow=True).text
    assert not Decision.objects.exists()


def test_markers_share_the_undecided_work_and_can_be_taken_off(
    teacher, colleague, assignment, work
):
    made = [work(name) for name in "ABCDE"]
    decide(teacher, made.pop())
    client, address = signed_in(teacher), url("assign_markers", assignment)
    keys = client.post(address).context["keys"]
    assert keys == [each.pk for each in made]
    refused = client.post(address, {"step": "assign", "key": keys})
    assert ("Choose the markers." in refused.text, refused.context["keys"]) == (True, keys)
    held = re.search(r'name="key" value="([^"]+)', refused.text)[1]
    client.post(address, {"step": "assign", "key": held, "marker": [teacher.pk, colleague.pk]})
    assert [Submission.objects.filter(marker=each).count() for each in (teacher, colleague)] == [
        2,
        2,
    ]
    client.post(address, {"step": "nobody", "key": keys})
    assert not Submission.objects.exclude(marker=None).exists()


def test_a_short_list_says_what_it_leaves_and_leads_to_the_long_one(
    teacher, assignment, work, monkeypatch
):
    monkeypatch.setattr("cies_app.services.queues.batches.SHORT_LIST", Limits(2, 1))
    made = [work(name) for name in "ABC"]
    client, address = signed_in(teacher), url("bulk", assignment)
    short = client.get(address)
    assert "1 more is not listed" in short.text
    long = client.get(address + re.search(r'href="([^"]+)">List up to 500', short.text)[1])
    assert (len(ticked(long)), "not listed" in long.text) == (3, False)
    client.post(address, {"step": "confirm", "seen": ticked(short)[1:]})
    assert states(*made) == ["assessed", "decided", "assessed"]
