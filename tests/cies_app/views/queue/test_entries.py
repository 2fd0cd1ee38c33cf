"""What is stored for the queue equals the plain rule, after any run of changes."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connections

from cies_app.models import Extension, QueueEntry, Submission, Tally
from cies_app.services.assignments.deadlines import terms_for
from cies_app.services.queue_entries import tallies
from cies_app.services.queue_entries.attempt_rules import refreshed_once, with_status
from cies_app.services.queues.queue import queue_of
from cies_app.services.queues.selection import Selection
from tests.cies_app.classroom import decide

START = datetime(2030, 1, 1, tzinfo=UTC)


def plain_rule(assignment):
    """Whether each hand-in counts, and whether it is late."""
    extended = {each.student_id: each.due_at for each in Extension.objects.all()}
    hand_ins, due = list(Submission.objects.filter(practice=False)), assignment.due_at

    def late(each):
        own_due = due and max(due, extended.get(each.student_id, due))
        return bool(own_due) and not each.sent_by_name and each.handed_in_at > own_due

    def usable(each):
        in_hand = each.state in ("waiting", "analysing") or each.verdict
        return (in_hand or each.state == "released") and not each.looks_unusable

    rules = (
        lambda each: each.state != "refused",
        lambda each: each.state != "refused" and not each.looks_unusable,
        lambda each: not late(each),
        lambda each: each.state != "refused" and usable(each),
    )

    counting = set()
    for student in {each.student_id for each in hand_ins}:
        own = [each for each in hand_ins if each.student_id == student]
        for better in rules:
            own = list(filter(better, own)) or own
        counting.add(max(own, key=lambda each: each.attempt))
    return {each: (each in counting, late(each)) for each in hand_ins}


def change_something(chance, assignment, students, markers, attempt):
    student, time = chance.choice(students), START + timedelta(hours=chance.randint(-3, 3))
    fields = {
        "state": chance.choice(Submission.State.values),
        "verdict": chance.choice(["", "qualified", "unqualified", "cannot_assess"]),
        "marker": chance.choice([None, *markers]),
        **{name: chance.random() < 0.3 for name in ("looks_unusable", "blind", "look_closely")},
    }
    theirs = Submission.objects.filter(student=student).order_by("attempt")
    new = Submission(
        assignment=assignment,
        student=student,
        attempt=attempt,
        size=1,
        handed_in_at=time,
        practice=chance.random() < 0.15,
        sent_by_name=chance.choice(["", "", "", "A teacher"]),
        **fields,
    )
    extension = {"assignment": assignment, "student": student}
    match chance.choice("hhhbbuuuddeewxm"):
        case "h":
            new.save()
        case "b":
            Submission.objects.bulk_create([new])
        case "u" if theirs:
            theirs.filter(pk=chance.choice(theirs).pk).update(**fields)
        case "d":
            assignment.due_at = chance.choice([None, time, time])
            assignment.save()
        case "e":
            Extension.objects.update_or_create({"due_at": time}, **extension)
        case "w":
            Extension.objects.filter(**extension).delete()
        case "x" if theirs:
            chance.choice(theirs).delete()
        case "m" if chance.random() < 0.4 and len(students) > 2 and markers:
            people = chance.choice([students, markers])
            people.pop(chance.randrange(len(people))).delete()


@pytest.mark.parametrize("seed", range(3))
def test_stored_standing_and_tallies_follow_every_change(assignment, enrol, seed):
    chance = random.Random(seed)
    students, markers = [enrol(f"S{n}") for n in range(4)], [enrol(f"M{n}") for n in range(2)]
    for step in range(30):
        with chance.choice([nullcontext, refreshed_once])():
            for attempt in (2 * step, 2 * step + 1):
                change_something(chance, assignment, students, markers, attempt)
        expected = plain_rule(assignment)
        stored = with_status(Submission.objects.filter(queue_entry__isnull=False))
        assert {each: (each.counts, each.late) for each in stored} == expected
        assert QueueEntry.objects.count() == len(expected)
        topics = {tallies.marker_topic(each.pk): {each.pk} for each in markers}
        topics[tallies.marker_topic(tallies.NOBODY)] = {None}
        topics[tallies.QUEUE] = set().union(*topics.values())
        for topic, keys in topics.items():
            assert tallies.kinds([assignment.pk], topic)[assignment.pk] == Counter(
                (
                    *(counts, each.state, "blind" if each.blind else each.verdict),
                    *(late, each.look_closely and not each.blind, False),
                )
                for each, (counts, late) in expected.items()
                if each.marker_id in keys
            )


def test_deleting_a_graded_student_leaves_no_trace(teacher, assessed):
    decide(teacher, assessed, and_release=True)
    assessed.student.delete()
    assert (QueueEntry.objects.count(), Tally.objects.count()) == (0, 0)


def test_a_practice_run_has_no_standing_and_uses_no_attempt(teacher, student, assignment):
    Submission.objects.create(assignment=assignment, student=student, size=1, practice=True)
    assert queue_of(teacher, assignment, Selection(every_attempt=True)).counts.total == 0
    assert terms_for(student, assignment).attempts_used == 0


def test_a_new_name_is_found_at_once(teacher, student, assessed):
    student.last_name = "Müller"
    student.save()
    assert queue_of(teacher, assessed.assignment, Selection(search="muller")).rows == [assessed]


@pytest.mark.django_db(transaction=True)
def test_writers_at_once_lose_no_count(assignment, enrol):
    made = Submission.objects.bulk_create(
        Submission(assignment=assignment, student=student, attempt=attempt, size=1)
        for student in (enrol("A"), enrol("B"))
        for attempt in (1, 2)
    )

    def keep_changing(number):
        chance = random.Random(number)
        with closing(connections["default"]):
            for _ in range(8):
                made[number].move_to("waiting", looks_unusable=chance.random() < 0.5)
                made[number].move_to("analysing")

    with ThreadPoolExecutor(len(made)) as threads:
        list(threads.map(keep_changing, range(len(made))))
    stored = with_status(Submission.objects.all())
    assert {each: (each.counts, each.late) for each in stored} == plain_rule(assignment)
    assert tallies.kinds([assignment.pk])[assignment.pk] == {
        (counts, "analysing", "", False, False, False): 2 for counts in (True, False)
    }
