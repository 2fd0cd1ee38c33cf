import random
import re
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from cies_app.adapter import Role
from cies_app.models import Submission
from cies_app.services import appeals
from cies_app.services.double_marking import give_mark
from cies_app.services.enrolment.courses import roster
from cies_app.services.marking import presence
from cies_app.services.marking.grades import Given
from cies_app.services.marking.stale_check import Seen
from cies_app.services.queues import markers
from cies_app.services.queues.missing import missing_from
from cies_app.services.queues.queue import PAGE_SIZE, left_to_review, next_to_review, queue_of
from cies_app.services.queues.selection import ORDERS, Selection
from cies_app.services.shared.names import name_for_markers
from tests.cies_app.classroom import assess, decide, signed_in, url, waiting

CLOSELY = {"look_closely": ("doubtful",), "doubt": 0.8}
START = datetime(2030, 1, 1, tzinfo=UTC)


def change(assignment, **fields):
    vars(assignment).update(fields)
    assignment.save()


def rows(teacher, assignment, **selection):
    return queue_of(teacher, assignment, Selection(**selection)).rows


def round_of(teacher, assignment):
    order, key = [], next_to_review(teacher, assignment)
    while key and key not in [each.pk for each in order]:
        order.append(Submission.objects.get(pk=key))
        key = next_to_review(teacher, assignment, order[-1])
    return order


def test_work_to_look_at_closely_goes_first(teacher, assignment, work):
    done, plain, doubtful, last = work("A", **CLOSELY), work("B"), work("C", **CLOSELY), work("D")
    decide(teacher, done)
    assert rows(teacher, assignment) == [doubtful, plain, last, done]
    assert round_of(teacher, assignment) == [doubtful, plain, last]
    assert next_to_review(teacher, assignment, done) == doubtful.pk


def test_each_marker_gets_their_own_work_and_then_nobodys(teacher, colleague, assignment, work):
    free, mine, theirs = work("A"), work("B"), work("C")
    markers.assign(teacher, assignment, [mine.pk], teacher)
    markers.assign(teacher, assignment, [theirs.pk], colleague)
    assert round_of(teacher, assignment) == [mine, free]
    assert round_of(colleague, assignment) == [theirs, free]
    assert left_to_review(teacher, assignment) == 2


def test_under_double_marking_a_marker_gets_what_they_have_not_marked(
    teacher, colleague, assignment, work
):
    change(assignment, double_marking=True)
    marked, half_assigned = work("A"), work("B")
    markers.assign(teacher, assignment, [half_assigned.pk], colleague)
    give_mark(teacher, marked, Seen.of(marked), Given("unqualified"))
    assert round_of(teacher, assignment) == [half_assigned]
    assert round_of(colleague, assignment) == [half_assigned, marked]
    assert "One mark of two" in signed_in(colleague).get(url("assignment", assignment)).text
    give_mark(colleague, marked, Seen.of(marked), Given("qualified", reason="A clear talk."))
    assert rows(teacher, assignment, to_moderate=True) == [marked]


@pytest.mark.parametrize("double_marking", [False, True])
def test_the_work_of_a_teacher_who_left_goes_to_those_who_stay(
    teacher, colleague, assignment, work, enrol, double_marking
):
    change(assignment, double_marking=double_marking)
    theirs, second = work("A"), enrol("Mei Lin", Role.TEACHER) if double_marking else None
    markers.assign(teacher, assignment, [theirs.pk], colleague, second)
    assert round_of(teacher, assignment) == []
    roster().withdraw(assignment.course, colleague)
    assert round_of(teacher, assignment) == [theirs]
    assert "Save and next" in signed_in(teacher).get(url("submission", theirs)).text


def test_next_passes_over_what_a_colleague_has_open(teacher, colleague, assignment, work):
    opened, free, mine = work("A"), work("B"), work("C")
    markers.assign(teacher, assignment, [mine.pk], teacher)
    for each in (opened, mine):
        presence.keep_open(colleague, each)
    presence.keep_open(teacher, free)
    assert round_of(teacher, assignment) == [mine, free]
    change(assignment, double_marking=True)
    assert round_of(teacher, assignment) == [mine, opened, free]


def test_a_blind_decision_keeps_the_markers_place(teacher, assignment, work):
    _, blind, following = work("A"), work("B", blind=True, **CLOSELY), work("C")
    decide(teacher, blind)
    assert next_to_review(teacher, assignment, blind) == following.pk


def test_marks_await_moderation_after_a_markers_account_is_gone(
    teacher, colleague, assignment, work
):
    change(assignment, double_marking=True)
    marked = work("A")
    give_mark(teacher, marked, Seen.of(marked), Given("unqualified"))
    give_mark(colleague, marked, Seen.of(marked), Given("qualified", reason="A clear talk."))
    colleague.delete()
    assert [(row, row.marks_given) for row in rows(teacher, assignment, to_moderate=True)] == [
        (marked, 2)
    ]


def test_a_code_is_found_as_pages_show_it_in_any_language(teacher, assignment, work):
    change(assignment, anonymous=True)
    wanted, _ = work("A"), work("B")
    for language in ("en", "zh-hans"):
        with translation.override(language):
            shown = name_for_markers(wanted.student, assignment)
            assert rows(teacher, assignment, search=shown) == [wanted]


def test_filters_counts_and_orders_agree_with_a_plain_reading(
    teacher, colleague, assignment, enrol
):
    chance = random.Random(1)
    change(assignment, due_at=START)
    made = Submission.objects.bulk_create(
        Submission(
            assignment=assignment,
            student=enrol(f"{chance.choice(['Ada', 'Bo'])} N{number:02}"),
            size=1,
            handed_in_at=START + timedelta(minutes=number - 20),
            state=chance.choice(["assessed", "failed"]),
            verdict=chance.choice(["qualified", "unqualified"]),
            doubt=chance.random(),
            look_closely=chance.random() < 0.5,
            has_problems=chance.random() < 0.5,
            marker=chance.choice([None, teacher, colleague]),
        )
        for number in range(40)
    )
    filters = {
        "search": ("ADA", lambda each: each.student.first_name == "Ada"),
        "state": ("failed", lambda each: each.state == "failed"),
        "verdict": ("qualified", lambda each: each.verdict == "qualified"),
        "look_closely": (True, lambda each: each.look_closely),
        "has_problems": (True, lambda each: each.has_problems),
        "late": (True, lambda each: each.handed_in_at > START),
        "marker": (str(colleague.pk), lambda each: each.marker == colleague),
    }
    orders = {
        "priority": lambda each: not each.look_closely,
        "time": lambda each: 0,
        "name": lambda each: each.student.get_full_name(),
        "verdict": lambda each: each.verdict,
        "doubt": lambda each: each.doubt,
        "problem": lambda each: each.has_problems,
        "late": lambda each: each.handed_in_at > START,
        "state": lambda each: each.state,
    }
    assert {*orders, "marker"} == set(ORDERS)
    for name, key in [*orders.items()] * 3:
        used, sign = chance.sample(list(filters), chance.randint(0, 3)), chance.choice(["", "-"])
        selection = Selection(sort=sign + name, **{each: filters[each][0] for each in used})
        expected = sorted((s for s in made if all(filters[f][1](s) for f in used)), key=key)
        queue = queue_of(teacher, assignment, Selection.read(selection.query))
        assert queue.rows == (expected[::-1] if sign else expected)[:PAGE_SIZE]
        assert queue.counts.total == len(expected)
    pages = (queue_of(teacher, assignment, Selection(sort="marker"), page) for page in (1, 2))
    by_marker = [row.marker for page in pages for row in page.rows]
    assert len(by_marker) == len(made)
    assert sum(a != b for a, b in pairwise(by_marker)) == 2


@pytest.mark.parametrize("search", ["garcia", "GARCÍA, José", " jos  garc", "ｇａｒｃｉａ"])  # noqa: RUF001
def test_a_name_is_found_however_it_is_typed(teacher, assignment, work, search):
    found, _ = work("José García"), work("Ada Lovelace")
    assert rows(teacher, assignment, search=search) == [found]


def test_nonsense_in_the_address_breaks_nothing(teacher, assignment, assessed):
    client = signed_in(teacher)
    for name in ("search", "marker"):
        assert "Nothing matches" in client.get(url("assignment", assignment), {name: "%\0_"}).text
    assert (
        "Wei Zhang" in client.get(url("assignment", assignment), {"sort": "student__password"}).text
    )


def test_hidden_names_cannot_be_read_searched_or_sorted(teacher, assignment, work, enrol):
    change(assignment, anonymous=True)
    made, client = [work(f"Zoe N{number}") for number in range(6)], signed_in(teacher)
    enrol("Zoe Absent")
    codes = {each: name_for_markers(each.student, assignment) for each in made}
    assert rows(teacher, assignment, search="zoe") == []
    assert rows(teacher, assignment, search=codes[made[0]]) == made[:1]
    assert rows(teacher, assignment, sort="name") == sorted(made, key=codes.get)
    for name in ("assignment", "missing", "bulk", "assign_markers", "assignment_gradebook"):
        assert b"zoe" not in client.get(url(name, assignment), {"as": "csv"}).getvalue().lower()


def test_no_page_differs_with_a_blind_verdict(teacher, course, assignment, work):
    work("A", doubt=0.3), (blind := work("B", blind=True)), work("C", verdict="qualified")
    client = signed_in(teacher)
    queries = [{}, {"verdict": "qualified"}, {"look_closely": 1}, {"sort": "-doubt"}]
    queries += [{"sort": "verdict"}, {"search": "b", "verdict": "unqualified"}]
    preview = {"title": "Talk", "words_per_minute_low": 10, "preview": ""}

    def pages():
        got = [client.get(url("assignment", assignment), query) for query in queries]
        got += [
            client.get(url(n, assignment), {"as": "csv"}) for n in ("bulk", "assignment_gradebook")
        ]
        got += [
            client.get(url(n, course), {"as": "csv"}) for n in ("course", "overview", "gradebook")
        ]
        got.append(client.post(url("edit_assignment", assignment), preview))
        got.append(client.post(url("bulk", assignment), {"key": blind.pk}))
        return [re.sub(rb'token" value="\w+"', b"", each.getvalue()) for each in got]

    before = pages()
    assess(blind, verdict="qualified", checks=(), problems=(), **CLOSELY)
    assert pages() == before
    decide(teacher, blind, "qualified")
    assert blind in rows(teacher, assignment, verdict="qualified")


def test_an_open_appeal_shows_even_when_another_attempt_counts(teacher, student, course, assessed):
    decide(teacher, assessed, and_release=True)
    appeal, client = appeals.appeal(student, assessed, "I had a cold."), signed_in(teacher)
    waiting(assessed.assignment, student)
    addresses = (url("course", course), url("assignment", assessed.assignment))
    assert all("1 appeal waits" in client.get(each).text for each in addresses)
    assert [(r, r.appealed) for r in rows(teacher, assessed.assignment, appealed=True)] == [
        (assessed, True)
    ]
    appeals.answer(teacher, assessed, appeal.pk, "Hand in again.")
    assert not any("appeal waits" in client.get(each).text for each in addresses)


def test_a_refused_file_or_a_practice_run_is_not_a_hand_in(teacher, assignment, work, enrol):
    work("Done")
    refused, practised, absent = enrol("Émile"), enrol("Zoe"), enrol("Ada")
    waiting(assignment, refused).move_to("refused")
    Submission.objects.create(assignment=assignment, student=practised, size=1, practice=True)
    listed = [(row.student, row.refused) for row in missing_from(teacher, assignment).rows]
    assert listed == [(absent, False), (refused, True), (practised, False)]


def test_each_page_makes_as_many_queries_for_a_larger_class(
    teacher, colleague, course, assignment, work, enrol
):
    client = signed_in(teacher)
    addresses = [url(name, assignment) for name in ("assignment", "missing", "bulk")]
    addresses += [url("assignment_gradebook", assignment), addresses[2] + "?action=release"]
    addresses += [url(name, course) for name in ("course", "overview", "gradebook", "people")]

    def grow_and_count(names):
        for name in names:
            enrol(f"{name} Absent")
            work(f"{name} Blind", blind=True)
            decide(teacher, work(f"{name} Decided"))
            markers.assign(teacher, assignment, [work(name).pk], colleague)
        counts = []
        for address in addresses:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
            counts.append(len(queries))
        return counts

    # A first export also makes the row that counts exports.
    client.get(url("gradebook", course))
    assert grow_and_count("A") == grow_and_count("BCD")
