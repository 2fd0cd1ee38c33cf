"""A teacher's pages in Chromium, under the site's Content-Security-Policy."""

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from playwright.sync_api import expect

from cies_app.models import Decision
from cies_app.scheme import RubricRow, Scale, Scheme
from cies_app.services import appeals
from cies_app.services.assignments.assignments import Schedule, set_assignment
from cies_app.services.queues import markers
from grading.assessment import ProposedLevel
from tests.accessibility import PHONE, faults_of
from tests.browsers import share_session
from tests.cies_app.classroom import RESULT, assess, decide, signed_in, url, waiting
from tests.synthetic_features import features

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

SCALE, ROW = Scale(("Fail", "Pass", "Merit"), 1), RubricRow("Structure", ("Lost", "Clear"))


@pytest.fixture
def page(tab, teacher, live_server):
    share_session(tab.context, signed_in(teacher), live_server.url)
    return tab


def test_a_teacher_searches_ticks_and_confirms_while_the_queue_stays_fresh(
    page, assignment, work, enrol
):
    ada, _, _ = work("Ada Lovelace"), work("Ada Yonath"), work("Bo Chen")
    enrol("Cy Absent")
    analysing, rows = waiting(assignment, enrol("Di Okoye")), page.locator("tbody tr")
    page.clock.install()
    page.goto(url("assignment", assignment))
    expect(page.locator("[data-missing]")).to_have_text("1")
    assess(analysing, verdict="cannot_assess")
    page.clock.fast_forward(5000)
    expect(rows.last).to_contain_text("Cannot assess")
    page.get_by_label("Search by name").fill("ada")
    expect(rows).to_have_count(2)
    expect(page.get_by_label("Search by name")).to_be_focused()
    page.get_by_label("Tick all on this page").check()
    page.get_by_label("Tick Ada Yonath").uncheck()
    expect(page.get_by_text("Ticked: 1")).to_be_visible()
    page.get_by_role("button", name="Confirm in bulk").click()
    page.get_by_role("button", name="Confirm the ticked").click()
    expect(page.get_by_text("1 verdict is confirmed")).to_be_visible()
    expect(rows).to_have_count(2)
    assert Decision.objects.get().submission == ada


def test_pages_with_a_scale_markers_and_previews_meet_wcag_on_a_phone(
    page, teacher, colleague, course, work, enrol
):
    terms = {"scheme": Scheme(SCALE, (ROW,)), "schedule": Schedule(timezone.now())}
    talk = set_assignment(teacher, course, "Explain a machine", **terms)
    decide(teacher, work("Ivo Marić"))
    released, decided = work("Ada Lovelace", to=talk), work("Bo Chen", to=talk, verdict="qualified")
    decide(teacher, released, level=0, rubric={ROW.key: 0}, and_release=True)
    decide(teacher, decided, "qualified", level=2, rubric={ROW.key: 1})
    appeals.appeal(released.student, released, "I had a cold.")
    work("Dana Okoye", to=talk, blind=True)
    work("Émile Durand", to=talk, look_closely=("doubtful",), problems=RESULT.problems)
    plain = work("张伟", to=talk, levels={SCALE.key: ProposedLevel(0, (0.8, 0.1, 0.1))})
    plain.features.save("features", ContentFile(features(20).to_bytes()))
    markers.assign(teacher, talk, [plain.pk], colleague)
    enrol("Farah Aziz")

    def check():
        assert faults_of(page) == [], page.url

    page.set_viewport_size(PHONE)
    addresses = [url(name, talk) for name in ("assignment", "missing", "bulk")]
    for address in (*addresses, url("overview", course) + f"?assignment={talk.pk}"):
        assert page.goto(address).ok
        check()
    page.goto(url("people", course))
    roster = {
        "name": "a.csv",
        "mimeType": "text/csv",
        "buffer": b"name,email\nGus,g@example.edu\nHa",
    }
    page.get_by_label("Roster").set_input_files(roster)
    with page.expect_navigation():
        page.get_by_role("button", name="Preview").click()
    check()
    page.goto(url("edit_assignment", talk))
    with page.expect_navigation():
        page.get_by_role("button", name="Preview the verdicts").click()
    expect(page.get_by_text("1 verdict of 1 would move.")).to_be_visible()
    check()
