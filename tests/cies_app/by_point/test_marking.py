"""Marking by point through its services and its plain forms."""

import re
from dataclasses import replace
from random import Random

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from cies_app.models import Decision, Mark, PointFinding, RowLevel, Tick
from cies_app.scheme import Scheme
from cies_app.services.by_point.answers import answer
from cies_app.services.by_point.excerpts import EXCERPT_SECONDS, Part, excerpt_of
from cies_app.services.by_point.questions import question_for
from cies_app.services.by_point.steps import MAX_GROUP, answered_steps, steps_for
from cies_app.services.queues import bulk
from cies_app.services.review import Seen
from grading import assessment as engine
from tests.cies_app.by_point.talks import CONTENT, DELIVERY, POINTS, SCHEME, talk, water_cycle
from tests.cies_app.classroom import RESULT, assess, decide, signed_in, url
from tests.cies_app.services.totals.schemes import change_scheme, numbers
from tests.cies_app.views.desk.marking import change, fresh

FIRST = POINTS[0]


def address(assignment, part):
    return reverse("cies:by_point_steps", args=[assignment.pk, part.key])


def steps(teacher, assignment, part, of=steps_for):
    return of(teacher, question_for(teacher, assignment, part.key))


def groups(*arguments):
    return [{each.submission for each in step.members} for step in steps(*arguments)]


def give(teacher, part, given, *work):
    question = question_for(teacher, work[0].assignment, part.key)
    return answer(teacher, question, dict.fromkeys(each.pk for each in work), given)


def chosen_at_desk(teacher, submission):
    page = signed_in(teacher).get(url("submission", submission))
    return [row.chosen and row.chosen.label for row in page.context["rubric"]]


def totals_form(client, assignment):
    page = client.get(url("by_point_totals", assignment))
    return {"total": re.findall(r'name="total" value="([^"]+)"', page.text)}


def test_the_unsure_come_first_and_alone_and_like_passages_together(teacher, assignment):
    alike = {talk(assignment, name) for name in "ab"}
    other_words = talk(assignment, "c", ways=(1,) * 5)
    denied = talk(assignment, "d", "contradicted")
    unsure = [{talk(assignment, name, "unsure")} for name in "ef"]
    assert groups(teacher, assignment, FIRST) == [*unsure, {denied}, alike, {other_words}]


def test_each_waiting_talk_is_in_one_step_with_others_of_its_status(teacher, assignment):
    chance, statuses = Random(1), ["covered"] * 7 + ["missing", "contradicted", "unsure"]
    drawn = [chance.choices(statuses, k=5) for _ in range(14)]
    work = {talk(assignment, f"s{n}", *each): each for n, each in enumerate(drawn)}
    for at, point in enumerate(POINTS):
        found = steps(teacher, assignment, point)
        pairs = [(step, each.submission) for step in found for each in step.members]
        assert sorted(each.pk for _, each in pairs) == sorted(each.pk for each in work)
        assert all(work[each][at] == (step.proposed or "unsure") for step, each in pairs)
        assert max(len(step.members) for step in found) <= MAX_GROUP


def test_a_plain_form_ticks_a_group_and_takes_it_back(teacher, assignment):
    work = [talk(assignment, name) for name in "ab"]
    client, page = signed_in(teacher), address(assignment, FIRST)
    members = re.findall(r'name="member" value="([^"]+)"', client.get(page).text)
    assert "CIES proposes: Made" in client.get(page).text
    assert client.post(page, {"member": members, "answer": "missing"}).url == page
    assert [fresh(each).assessment.findings.points[0].status for each in work] == ["missing"] * 2
    assert groups(teacher, assignment, FIRST) == []
    assert [s.given for s in steps(teacher, assignment, FIRST, answered_steps)] == ["missing"] * 2
    client.post(page, {"member": members[:1], "answer": ""})
    assert Tick.objects.count() == len(groups(teacher, assignment, FIRST)) == 1


@pytest.mark.parametrize(
    ("member", "given"), [("{}:", "3"), ("{}:", "-1"), ("{}", "1"), ("x:1", "1"), ("{}:nan", "1")]
)
def test_a_malformed_answer_is_refused(teacher, assignment, member, given):
    form = {"member": member.format(talk(assignment, "a").pk), "answer": given}
    assert signed_in(teacher).post(address(assignment, DELIVERY), form).status_code == 400
    assert not RowLevel.objects.exists()


def test_a_tick_is_on_the_passage_that_was_shown(teacher, assignment):
    work = talk(assignment, "a")
    PointFinding.objects.filter(key=FIRST.key).update(start=8, end=14, quote="Another passage.")
    answer(teacher, question_for(teacher, assignment, FIRST.key), {work.pk: 40}, "covered")
    assert Tick.objects.get().passage.quote.startswith("Sunshine")


def test_graded_work_is_not_offered_and_takes_no_answer_from_an_old_page(teacher, assignment):
    graded, waiting = talk(assignment, "a"), talk(assignment, "b")
    decide(teacher, graded, "", rubric={CONTENT.key: 2, DELIVERY.key: 2}, and_release=True)
    assert groups(teacher, assignment, FIRST) == [{waiting}]
    outcome = give(teacher, FIRST, "missing", graded, waiting)
    assert (outcome.done, outcome.skipped) == ([waiting], [(graded, "It has a decision already.")])


def test_hidden_names_and_verdicts_stay_hidden(teacher, assignment):
    shown, hidden = talk(change(assignment, anonymous=True), "Zqa"), talk(assignment, "Zqb")
    change(hidden, blind=True)
    assert groups(teacher, assignment, FIRST) == [{shown}]
    question = question_for(teacher, assignment, CONTENT.key)
    blind, seen = steps_for(teacher, question, FIRST.key)
    assert (blind.proposed, blind.members[0].made, seen.proposed) == ("", 0, "2")
    assert blind.members[0].passage.start != seen.members[0].passage.start == 40
    give(teacher, CONTENT, "0", shown, hidden)
    give(teacher, DELIVERY, "0", hidden)
    client = signed_in(teacher)
    pages = [address(assignment, each) for each in (FIRST, DELIVERY)]
    for page in (
        *pages,
        address(assignment, CONTENT) + "?marked=1",
        url("by_point_totals", assignment),
    ):
        text = client.get(page).text
        assert "Student " in text
        assert "Zq" not in text
    client.post(url("by_point_totals", assignment), totals_form(client, assignment))
    assert Decision.objects.get().how == "blind"


def test_a_colleagues_students_are_left_to_them(teacher, colleague, assignment):
    own, theirs, free = (talk(assignment, name) for name in "abc")
    change(own, marker=teacher)
    change(theirs, marker=colleague)
    assert groups(teacher, assignment, FIRST) == [{own, free}]
    give(colleague, DELIVERY, "1", free)
    assert groups(teacher, assignment, DELIVERY) == [{own}]
    assert chosen_at_desk(teacher, free) == ["Full", "Clear"]


def test_two_markers_see_nothing_of_each_other(teacher, colleague, assignment):
    work = talk(change(assignment, double_marking=True), "a")
    for part, given in ((FIRST, "missing"), (CONTENT, "1"), (DELIVERY, "2")):
        give(teacher, part, given, work)
    assert [step.proposed for step in steps(colleague, assignment, FIRST)] == ["covered"]
    assert [step.proposed for step in steps(colleague, assignment, CONTENT)] == ["2"]
    assert chosen_at_desk(colleague, work) == ["Full", None]
    assert totals_form(signed_in(colleague), assignment) == {"total": []}
    give(colleague, CONTENT, "1", work)
    give(colleague, DELIVERY, "2", work)
    for client in map(signed_in, (teacher, colleague)):
        assert not Decision.objects.exists()
        client.post(url("by_point_totals", assignment), totals_form(client, assignment))
    assert (Mark.objects.count(), Decision.objects.get().label) == (2, "16.5/20")


def test_levels_reach_the_desk_and_outlast_an_edit_of_the_rubric(teacher, assignment):
    work = talk(assignment, "a")
    give(teacher, CONTENT, "0", work)
    give(teacher, DELIVERY, "1", work)
    assert chosen_at_desk(teacher, work) == ["Thin", "Clear"]
    levels = ("Silent", *DELIVERY.levels)
    longer = replace(DELIVERY, levels=levels, descriptions=(), points=numbers(0, 2, 5, 8))
    change_scheme(teacher, assignment, rubric=(CONTENT, longer))
    assert chosen_at_desk(teacher, work) == ["Thin", "Clear"]
    assert signed_in(teacher).post(address(assignment, DELIVERY)).status_code == 404


def test_totals_are_saved_together_but_none_that_changed_or_overrules(teacher, assignment):
    sound, changed, overruled, unfinished = work = [talk(assignment, name) for name in "abcd"]
    give(teacher, CONTENT, "2", *work)
    give(teacher, CONTENT, "0", overruled)
    give(teacher, DELIVERY, "1", sound, changed, overruled)
    form = totals_form(client := signed_in(teacher), assignment)
    assert len(form["total"]) == 3
    give(teacher, DELIVERY, "2", changed)
    page = client.post(url("by_point_totals", assignment), form).text
    assert "Its total has changed" in page
    assert "Give your reason at the desk" in page
    decision = Decision.objects.get()
    assert (decision.submission, decision.label, fresh(sound).state) == (
        sound,
        "17.25/20",
        "decided",
    )
    outcome = bulk.confirm(teacher, assignment, {unfinished.pk: Seen.of(fresh(unfinished))})
    assert "has begun its rubric" in outcome.skipped[0][1]


def test_a_level_in_a_removed_row_keeps_nothing_from_being_confirmed(teacher, assignment):
    work = talk(assignment, "a")
    give(teacher, DELIVERY, "0", work)
    change_scheme(teacher, assignment, **vars(Scheme(rubric=(replace(CONTENT, points=()),))))
    scored_again = assess(fresh(work))
    outcome = bulk.confirm(teacher, assignment, {work.pk: Seen.of(scored_again)})
    assert (outcome.done, outcome.skipped) == ([work], [])


@pytest.mark.parametrize(("given", "filled_in"), [("2", ["qualified"]), ("0", [])])
def test_the_desk_fills_in_no_grade_that_rests_on_other_levels(teacher, course, given, filled_in):
    plain = replace(CONTENT, points=())
    work = talk(water_cycle(teacher, course, Scheme(rubric=(plain,))), "a")
    give(teacher, plain, given, work)
    options = signed_in(teacher).get(url("submission", work)).context["options"]
    assert [each.value for each in options if each.chosen] == filled_in
    assert [each.value for each in options if each.proposed] == ["qualified"]


def test_only_the_teacher_who_played_a_passage_has_watched(teacher, colleague, assignment):
    own, theirs = (talk(assignment, name) for name in "ab")
    give(teacher, CONTENT, "2", own, theirs)
    for marker, work in ((teacher, own), (colleague, theirs)):
        question = question_for(marker, assignment, DELIVERY.key)
        answer(marker, question, {work.pk: None}, "2", played=[work.pk])
    client = signed_in(teacher)
    client.post(url("by_point_totals", assignment), totals_form(client, assignment))
    hows = [fresh(each).decision.how for each in (own, theirs)]
    assert hows == [Decision.How.WATCHED, Decision.How.UNWATCHED]


def test_a_rubric_without_points_has_no_totals(teacher, assignment):
    work = talk(assignment, "a")
    plain = replace(DELIVERY, points=())
    change_scheme(teacher, assignment, **vars(Scheme(rubric=(plain,))))
    give(teacher, plain, "1", work)
    assert totals_form(signed_in(teacher), assignment) == {"total": []}


def test_an_excerpt_lies_within_the_recording_and_starts_on_a_word():
    chance = Random(2)
    for _ in range(100):
        seconds = chance.uniform(1, 600)
        starts = sorted(chance.uniform(0, seconds - 0.5) for _ in range(chance.randrange(30)))
        words = tuple(engine.Word("word", each, each + 0.4) for each in starts)
        result = replace(RESULT, transcript=words, media=replace(RESULT.media, seconds=seconds))
        for passage in (excerpt_of(result, part) for part in Part):
            assert 0 <= passage.start < passage.end <= min(seconds, passage.start + EXCERPT_SECONDS)
            assert passage.start in starts or not words


def test_no_page_makes_more_queries_for_more_talks(teacher, assignment):
    client = signed_in(teacher)
    pages = [address(assignment, each) for each in (FIRST, *SCHEME.rubric)]
    pages += [f"{each}?marked=1" for each in pages]
    pages += [url("by_point", assignment), url("by_point_totals", assignment)]

    def queries_with(names):
        work = [talk(assignment, name) for name in names]
        for part, given in ((FIRST, "covered"), (CONTENT, "2"), (DELIVERY, "2")):
            give(teacher, part, given, *work[::2])
        client.get(pages[0])
        with CaptureQueriesContext(connection) as made:
            assert {client.get(page).status_code for page in pages} == {200}
        return len(made)

    assert queries_with("ab") == queries_with("cdefgh")


@pytest.mark.parametrize("found", [{"look_closely": ("doubtful",)}, {"verdict": "cannot_assess"}])
def test_only_a_sure_verdict_needs_a_reason_to_overrule(teacher, assignment, found):
    failing = {CONTENT.key: 0, DELIVERY.key: 0}
    assert decide(teacher, talk(assignment, "a", **found), "", rubric=failing).reason == ""
    with pytest.raises(ValidationError, match="Give a reason"):
        decide(teacher, talk(assignment, "b"), "", rubric=failing)
