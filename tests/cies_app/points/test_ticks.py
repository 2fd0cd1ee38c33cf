"""What a tick does to its own hand-in, to the class, and to a copy of the assignment."""

from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest
from django.core.exceptions import ValidationError
from django.core.serializers import serialize
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import Assessment, Job, KeptTick, PointFinding, Submission, Tick
from cies_app.services.administration import operations, retention
from cies_app.services.administration.erasure import erase
from cies_app.services.administration.student_export import data_held_on
from cies_app.services.assignments.assignments import amend, copy_of, set_assignment
from cies_app.services.assignments.points import tick_counts
from cies_app.services.hand_in_changes import restore, withdraw
from cies_app.services.queues.bulk import obstacle_to_confirming
from cies_app.services.ticking.rows import point_rows
from cies_app.services.ticking.ticks import tick, untick
from grading import findings as engine
from grading.content import decision
from grading.content.ticks import learn
from tests.cies_app.api.caller import Caller, address
from tests.cies_app.classroom import decide, signed_in, url
from tests.cies_app.points.talks import (
    MASS,
    SAID,
    WELL_DELIVERED,
    judged,
    learn_from_ticks,
    passage,
    statuses_of,
    talk,
)
from tests.cies_app.views.desk.marking import change, fresh, hidden_fields, joined, mark


def classmates(assignment, count, *statuses):
    start = Submission.objects.count()
    logins = (f"pupil{start + number}" for number in range(count))
    students = [joined(assignment.course, login, role=Role.STUDENT) for login in logins]
    return [talk(assignment, student, *statuses) for student in students]


def test_a_tick_turns_the_verdict_at_once_and_an_undo_turns_it_back(teacher, lacking):
    before = lacking.assessment.findings
    assert lacking.verdict == "unqualified"
    given = tick(teacher, lacking, "mass", "covered")
    assert (given.proposed, given.passage.quote) == ("missing", SAID[1])
    assert fresh(lacking).verdict == "qualified"
    untick(teacher, lacking, "mass")
    assert fresh(lacking).assessment.findings == before


def test_an_unsure_point_keeps_a_pass_out_of_bulk_until_it_is_ticked(teacher, assignment, student):
    work = talk(assignment, student, "covered", "unsure", "covered")
    assert (work.verdict, obstacle_to_confirming(work)) == ("qualified", "It needs a close look.")
    tick(teacher, work, "mass", "covered")
    assert obstacle_to_confirming(fresh(work)) == ""


def test_the_same_tick_twice_is_one_tick(teacher, lacking):
    for _ in range(2):
        tick(teacher, lacking, "mass", "covered")
    assert (Tick.objects.count(), Assessment.objects.count()) == (1, 2)
    assert Job.objects.filter(kind=Job.Kind.LEARN).count() == 1


@pytest.mark.parametrize(("seconds", "at", "is_read"), [(9.5, 2, False), (16, 4, True)])
def test_a_teacher_picks_another_passage(teacher, lacking, seconds, at, is_read):
    tick(teacher, lacking, "mass", "covered", seconds)
    tick(teacher, lacking, "mass", "contradicted")
    result = fresh(lacking).assessment.findings.points[1]
    assert (result.status, result.quote, result.start) == ("contradicted", SAID[at], 4 * at)
    assert Job.objects.filter(kind=Job.Kind.READ_TICKS).exists() != is_read


@pytest.mark.parametrize(
    "given", [("gone", "covered"), ("mass", "unsure"), ("mass", "covered", 99), ("mass", "")]
)
def test_a_faulty_tick_is_refused_and_the_earlier_one_stays(teacher, lacking, given):
    tick(teacher, lacking, "mass", "contradicted")
    with pytest.raises(ValidationError):
        tick(teacher, lacking, *given)
    assert Tick.objects.get().status == "contradicted"


def test_ticks_teach_the_class_and_released_work_stays(teacher, assignment):
    *ticked, waiting, released = classmates(assignment, 6, "covered", "unsure")
    decide(teacher, released, "qualified", and_release=True)
    for work in ticked:
        tick(teacher, work, "mass", "missing")
    learn_from_ticks()
    assert (statuses_of(waiting)[1], fresh(waiting).verdict) == ("missing", "unqualified")
    assert fresh(released).assessment == released.assessment
    assert statuses_of(classmates(assignment, 1, "covered", "unsure")[0])[1] == "missing"
    for work in ticked:
        untick(teacher, work, "mass")
    learn_from_ticks()
    assert {statuses_of(work)[1] for work in (waiting, *ticked)} == {"unsure"}


def test_a_copy_learns_from_its_original_until_those_students_are_erased(
    teacher, head, unit, course, assignment
):
    last_year = classmates(assignment, 4, "covered", "unsure")
    for work in last_year:
        tick(teacher, work, "mass", "covered")
    draft = vars(copy_of(teacher, assignment))
    copy = set_assignment(teacher, course, **draft, original=assignment)
    unrelated = set_assignment(teacher, course, **draft)
    assert statuses_of(classmates(copy, 1, "covered", "unsure")[0])[1] == "covered"
    assert statuses_of(classmates(unrelated, 1, "covered", "unsure")[0])[1] == "unsure"
    folder = [*data_held_on(head, unit, last_year[0].student)][1]
    assert folder.record["tick"][0]["status"] == "covered"
    for work in last_year:
        erase(head, unit, work.student)
    assert not Tick.objects.exists()
    assert not PointFinding.objects.filter(assignment=assignment).exists()
    assert statuses_of(classmates(copy, 1, "covered", "unsure")[0])[1] == "unsure"


def test_ticks_on_expired_work_teach_a_copy_and_keep_no_word_or_name(
    teacher, unit, course, assignment
):
    *last_year, stray = classmates(assignment, 9, "covered", "unsure")
    for work in (*last_year, stray):
        tick(teacher, work, "mass", "covered")
        decide(teacher, fresh(work), "qualified", and_release=True)
    withdraw(teacher, fresh(stray))
    long_ago = timezone.now() - timedelta(days=400)
    Submission.objects.update(handed_in_at=long_ago, released_at=long_ago)
    retention.apply(change(unit, work_days=365))
    assert not Submission.objects.exists()
    kept = serialize("json", KeptTick.objects.all())
    assert not any(word in kept for word in (*SAID[1].split(), "pupil") if len(word) > 3)

    draft = vars(copy_of(teacher, assignment))
    copy = set_assignment(teacher, course, **draft, original=assignment)
    assert tick_counts(teacher, copy) == {"mass": len(last_year)}
    newcomer = joined(course, "newcomer", role=Role.STUDENT)
    assert statuses_of(talk(copy, newcomer, "covered", "unsure"))[1] == "covered"


def test_the_class_unlearns_the_ticks_on_a_withdrawn_hand_in(teacher, assignment):
    ticked, other = classmates(assignment, 2, "covered", "unsure")
    tick(teacher, ticked, "mass", "covered")
    for act, status in ((restore, "covered"), (withdraw, "unsure"), (restore, "covered")):
        act(teacher, fresh(ticked))
        learn_from_ticks()
        assert statuses_of(other)[1] == status


def test_that_a_slide_is_not_enough_fails_nobody_who_says_the_same_words():
    spoken = passage(1, "covered")
    refused = engine.Tick(replace(spoken, on_slide=True), "missing")
    finding = decision.decide(MASS.text, [spoken])
    assert learn([refused] * 30).applied_to(finding).status == "covered"


def test_learning_that_was_set_aside_is_tried_again_on_its_own_point(teacher, head, lacking):
    tick(teacher, lacking, "mass", "covered")
    failed = change(Job.objects.get(kind=Job.Kind.LEARN), state=Job.State.FAILED, set_aside=True)
    tick(teacher, lacking, "length", "covered")
    operations.retry(head, failed.pk)
    waiting = Job.objects.filter(kind=Job.Kind.LEARN, state=Job.State.WAITING)
    assert {job.point for job in waiting} == {"mass", "length"}


def test_a_reworded_point_keeps_its_tick(teacher, assignment, lacking):
    tick(teacher, lacking, "mass", "covered")
    points = (replace(MASS, text="The period is the same for any mass."),)
    amend(teacher, assignment, lambda d: replace(d, criteria=replace(d.criteria, points=points)))
    again = judged(fresh(lacking), "missing", **WELL_DELIVERED)
    (result,) = again.assessment.findings.points
    assert (result.point, result.status, result.ticked) == (points[0].text, "covered", True)
    assert Job.objects.filter(kind=Job.Kind.READ_TICKS).exists()


def test_a_hidden_verdict_shows_nothing_that_cies_found_and_stays_its_own(teacher, assignment):
    def shown(work):
        change(work, blind=True)
        for key in ("length", "mass"):
            tick(teacher, work, key, "covered")
        return Caller(teacher).rows("points", work)

    (good,), (poor,) = (classmates(assignment, 1, *[s] * 3) for s in ("covered", "contradicted"))
    assert shown(good) == shown(poor)
    assert (fresh(poor).verdict, Tick.objects.filter(blind=True).count()) == ("unqualified", 4)
    assert "<q>" not in signed_in(teacher).get(url("submission", poor)).text


def test_two_markers_see_nothing_of_each_others_ticks(teacher, colleague, lacking):
    change(lacking.assignment, double_marking=True)
    before = Caller(colleague).rows("points", lacking)
    tick(teacher, fresh(lacking), "mass", "covered", 9.5)
    learn_from_ticks()
    assert Caller(colleague).rows("points", lacking) == before
    assert fresh(lacking).assessment == lacking.assessment
    assert point_rows(teacher, fresh(lacking))[1].result.status == "covered"

    tick(colleague, fresh(lacking), "mass", "contradicted")
    mark(teacher, fresh(lacking), "qualified", reason="It is said.")
    mark(colleague, fresh(lacking), "unqualified")
    differing = point_rows(teacher, fresh(lacking))[1]
    assert (differing.result.ticked, len(differing.ticks)) == (False, 2)
    tick(teacher, fresh(lacking), "mass", "covered")
    assert point_rows(colleague, fresh(lacking))[1].result.status == "covered"


@pytest.mark.parametrize(("key", "is_saved"), [("gravity", True), ("mass", False)])
def test_a_page_outlasts_ticks_unless_they_turn_the_verdict(
    teacher, colleague, lacking, key, is_saved
):
    client, desk = signed_in(teacher), url("submission", lacking)
    seen = hidden_fields(client.get(desk))
    tick(colleague, lacking, key, "covered")
    client.post(desk, seen | {"grade": "unqualified", "reason": "Thin."})
    assert bool(fresh(lacking).decision) == is_saved


def test_a_tick_never_moves_a_released_grade(teacher, lacking):
    decide(teacher, lacking, and_release=True)
    tick(teacher, lacking, "mass", "covered")
    learn_from_ticks()
    after = fresh(lacking)
    assert (after.assessment, after.decision.grade) == (lacking.assessment, "unqualified")


def test_the_verdict_follows_from_the_ticks_that_stand_whatever_their_order(teacher, lacking):
    random, said = Random(7), {"length": "covered", "mass": "missing", "heavy": "missing"}
    ticks = {}
    for _ in range(25):
        key, status = random.choice([*said]), random.choice(["covered", "missing", None])
        if status:
            ticks[key] = tick(teacher, lacking, key, status).status
        else:
            untick(teacher, lacking, key)
            ticks.pop(key, None)
        passes = [*(said | ticks).values()] == ["covered", "covered", "missing"]
        assert fresh(lacking).verdict == ("qualified" if passes else "unqualified")


def test_ticks_work_without_scripts_and_over_rest(teacher, lacking):
    client, caller = signed_in(teacher), Caller(teacher)
    page = client.post(url("tick", lacking), {"key": "mass", "seconds": 16}, follow=True)
    assert "CIES said: Not made." in page.text
    assert "&lt;b&gt;bob" in page.text
    path = address("tick", lacking, "heavy")
    row = caller.client.put(path, {"status": "covered", "seconds": 1}, "application/json").json()
    assert (row["misconception"], row["ticked"], row["quote"]) == (True, True, SAID[0])
    assert fresh(lacking).verdict == "unqualified"
    assert caller.client.delete(path).status_code == 204
    assert caller.client.delete(address("tick", lacking, "gone")).status_code == 404
    assert fresh(lacking).verdict == "qualified"
