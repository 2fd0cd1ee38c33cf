import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cies_app.models import Decision, Submission
from cies_app.services.queues.queue import PAGE_SIZE, next_to_review
from tests.cies_app.classroom import (
    LONG_PAUSE,
    TOO_SLOW,
    assess,
    decide,
    fail,
    person,
    signed_in,
    url,
    waiting,
)


def seen_on(page):
    return dict(re.findall(r'name="(seen_\w+)" value="(\d*)"', page.text))


def test_a_teacher_overrides_and_releases_and_the_student_reads_why(teacher, student, assessed):
    client, address = signed_in(teacher), url("submission", assessed)
    page = client.get(address)
    for shown in (TOO_SLOW, "14% probability", "Not met", "&lt;b&gt;swing.", "lane-model", "6.4"):
        assert shown in page.text
    form = seen_on(page) | {"grade": "qualified", "comment": "Good <b>work</b>."}
    refused = client.post(address, form).text
    assert "Give a reason" in refused
    assert "Good &lt;b&gt;work" in refused
    page = client.post(address, form | {"reason": "Slow, but clear."}, follow=True)
    client.post(url("release", assessed), seen_on(page))

    feedback = signed_in(student).get(address).text
    for shown in ("data-grade>Qualified", "Ngozi Okafor", "Slow, but clear.", "Good &lt;b&gt;work"):
        assert shown in feedback
    assert re.search(rf'data-seek="12.50".*{LONG_PAUSE}', feedback)
    assert TOO_SLOW not in feedback


def test_a_stale_page_confirms_nothing_and_keeps_the_comment(teacher, assessed):
    client, address = signed_in(teacher), url("submission", assessed)
    form = seen_on(client.get(address)) | {"grade": "unqualified", "comment": "Practise aloud."}
    assess(assessed, verdict="qualified")
    page = client.post(address, form | {"release": ""})
    assert not Decision.objects.exists()
    assert "scored again since you opened it" in page.text
    assert "Practise aloud." in page.text
    assert " checked" not in page.text
    client.post(address, form | seen_on(page) | {"grade": "qualified"})
    assert Decision.objects.get().assessment == assessed.assessment


def test_no_grade_is_suggested_for_what_cannot_be_assessed(teacher, assessed):
    page = signed_in(teacher).get(url("submission", assess(assessed, verdict="cannot_assess")))
    assert "This is not a fail" in page.text
    assert " checked" not in page.text


@pytest.mark.parametrize(
    ("state", "for_teacher", "for_student"),
    [
        ("waiting", "Waiting for analysis", "Waiting for analysis"),
        ("refused", "It has no sound or picture.", "It has no sound or picture."),
        ("failed", "Try again", "With your teacher"),
    ],
)
def test_each_state_without_a_verdict_is_explained(
    teacher, student, assignment, state, for_teacher, for_student
):
    submission = waiting(assignment, student, playback=None)
    if state == "failed":
        fail(submission)
    submission.move_to(state, refusal="It has no sound or picture.", synthetic=True)
    for user, words in ((teacher, for_teacher), (student, for_student)):
        page = signed_in(user).get(url("submission", submission)).text
        assert words in page
        assert "Synthetic" in page


def test_next_goes_round_the_undecided(teacher, assignment):
    first, second, third = (assess(waiting(assignment, person(name))) for name in "abc")
    decide(teacher, second)
    assert next_to_review(teacher, assignment, first) == third.pk
    assert next_to_review(teacher, assignment, third) == first.pk
    decide(teacher, third)
    assert next_to_review(teacher, assignment, first) is None


def test_the_queue_counts_filters_and_pages_in_a_fixed_number_of_queries(
    teacher, assignment, assessed
):
    client = signed_in(teacher)

    def visit(**query):
        with CaptureQueriesContext(connection) as queries:
            page = client.get(url("assignment", assignment), query)
        assert not any('"result"' in each["sql"] for each in queries)
        return page.context["queue"], len(queries)

    decision = decide(teacher, assessed)
    _, with_one = visit()
    Submission.objects.bulk_create(
        Submission(
            assignment=assignment,
            student=person(f"s{number}"),
            size=1,
            state="released",
            verdict="qualified",
            decision=decision,
        )
        for number in range(PAGE_SIZE + 5)
    )
    queue, with_many = visit()
    assert (len(queue.rows), queue.rows[0], with_many) == (PAGE_SIZE, assessed, with_one)
    assert queue.counts.by("state") == {"decided": 1, "released": PAGE_SIZE + 5}
    queue, _ = visit(verdict="qualified", page=2)
    assert (len(queue.rows), queue.counts.by("state")["decided"]) == (5, 0)
    assert visit(state="decided")[0].rows == [assessed]
    assert len(visit(state="nonsense", page="nonsense")[0].rows) == PAGE_SIZE


def test_a_later_attempt_is_pointed_out_unless_it_was_refused(teacher, student, course, assessed):
    decide(teacher, assessed, and_release=True)
    client, address = signed_in(teacher), url("submission", assessed)
    waiting(assessed.assignment, student).move_to("refused")
    assert "Another attempt counts" not in client.get(address).text
    assert "Unqualified" in signed_in(student).get(url("course", course)).text
    later = waiting(assessed.assignment, student)
    assert f'{url("submission", later)}">Open attempt 3' in client.get(address).text


def test_numbers_for_the_browser_stay_plain_in_another_language(teacher, assessed, settings):
    settings.USE_THOUSAND_SEPARATOR = True
    settings.LANGUAGES = [("de", "German")]
    page = signed_in(teacher).get(url("submission", assessed), headers={"Accept-Language": "de"})
    assert "<dd>6,4</dd>" in page.text
    assert 'data-seek="12.50"' in page.text
    assert 'viewBox="0 0 20.00 1"' in page.text
