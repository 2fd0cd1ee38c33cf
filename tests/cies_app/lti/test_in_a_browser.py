import pytest
from playwright.sync_api import expect

from cies_app.models import Assignment
from tests.browsers import PATIENCE_MS, launch
from tests.cies_app import classroom
from tests.cies_app.lti.launching import STUDENT, TEACHER


@pytest.mark.lti
@pytest.mark.browser
def test_choosing_and_launching_from_a_frame_on_another_site(live_server, lms, playwright):
    """The LMS is at 127.0.0.1 and CIES at localhost, so a frame's cookies are a third party's."""
    lms.tool_url, refusals = live_server.url, []
    browser = launch(playwright, "--test-third-party-cookie-phaseout").new_context()
    browser.set_default_timeout(PATIENCE_MS)
    browser.on("console", lambda line: "Security Policy" in line.text and refusals.append(line))
    page = browser.new_page()
    tool = page.frame_locator("iframe")

    lms.messages["page"] = lms.choosing("okafor", TEACHER)
    page.goto(f"{lms.url}/course")
    tool.get_by_label("Title of a new assignment").fill("Tides & <waves>")
    tool.get_by_role("button", name="Create and add").click()
    expect(tool.get_by_text("Added Tides & <waves>")).to_be_visible()
    assert browser.cookies() == []

    assignment = Assignment.objects.get(pk=lms.links[0]["custom"]["cies_assignment"])
    lms.messages["page"] = lms.message("wei", STUDENT, activity="a1", assignment=assignment)
    page.goto(f"{lms.url}/course")
    with browser.expect_page() as opened:
        tool.get_by_role("link", name="Open in a new tab").click()
    opened.value.wait_for_url(live_server.url + classroom.url("assignment", assignment))
    expect(opened.value.locator(".who")).to_have_text("Wei <b>Zhang")
    browser.close()
    assert not refusals
