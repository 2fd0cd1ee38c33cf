import pytest
from playwright.sync_api import expect

from cies_app.models import Job, Submission
from tests.cies_app.views.submissions.recorder.test_recording import kept, press
from tests.processes import wait_for

pytestmark = pytest.mark.browser


@pytest.fixture
def with_takes(visit, unscreened):
    def with_takes(*lengths):
        visit().evaluate(
            """async (lengths) => {
              const shelf = await import("/static/cies/recorder/shelf.js");
              const { owner } = document.querySelector("[data-recorder]").dataset;
              for (const [started, seconds] of lengths.entries()) {
                const id = crypto.randomUUID();
                const take = { id, owner, started, type: "audio/webm", seconds };
                await shelf.addChunk(take, 0, new Blob([id]));
              }
            }""",
            lengths,
        )
        return visit()

    return with_takes


def hand_in(page):
    press(page, "Hand in this take")
    page.get_by_text("Checking the picture and the sound").wait_for()


def end_check(unusable):
    Submission.objects.filter(early_problems__isnull=True).update(
        early_problems=[], looks_unusable=unusable
    )
    Job.objects.filter(kind=Job.Kind.PREVIEW).update(state=Job.State.DONE)


def test_the_other_takes_stay_until_one_has_passed_the_check(with_takes, visit):
    hand_in(page := with_takes(20, 30, 40))
    assert sorted(kept(visit())) == [20, 30]
    end_check(unusable=True)
    page.close()

    watching, page = visit(), visit()
    expect(page.locator("[name=recorder-take]")).to_have_count(2)
    hand_in(page)
    assert kept(watching) == [20]
    end_check(unusable=False)
    wait_for(lambda: kept(watching) == [])


def test_they_go_later_if_the_student_left_before_the_check(with_takes, visit):
    hand_in(page := with_takes(20, 30))
    page.close()
    end_check(unusable=False)
    assert kept(visit()) == []


def test_a_take_under_ten_seconds_is_not_sent(with_takes):
    press(page := with_takes(9.5), "Hand in this take")
    expect(page.get_by_role("alert").first).to_contain_text("under 10 seconds")
    assert (kept(page), Submission.objects.count()) == ([9.5], 0)
