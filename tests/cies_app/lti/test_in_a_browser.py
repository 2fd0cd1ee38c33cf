from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from cies_app.models import Assignment
from tests.accessibility import PHONE, faults_of
from tests.browsers import PATIENCE_MS, launch, share_session
from tests.cies_app import classroom
from tests.cies_app.lti.launching import STUDENT, TEACHER


@pytest.mark.lti
@pytest.mark.slow
@pytest.mark.browser
def test_registering_choosing_and_launching_from_a_frame_on_another_site(
    live_server, lms, canvas, unit, settings, playwright
):
    """The LMS is at 127.0.0.1 and CIES at localhost, so a frame's cookies are a third party's."""
    lms.tool_url, refusals = live_server.url, []
    browser = launch(playwright, "--test-third-party-cookie-phaseout").new_context()
    browser.set_default_timeout(PATIENCE_MS)
    browser.on("console", lambda line: "Security Policy" in line.text and refusals.append(line))
    page = browser.new_page()
    tool = page.frame_locator("iframe")

    settings.CIES = {**settings.CIES, "LTI": {}}
    root = classroom.person("root", is_superuser=True)
    share_session(browser, classroom.signed_in(root), live_server.url)
    page.goto(unit_page := live_server.url + classroom.url("lti_unit", unit.slug))
    page.get_by_label("Where people open the LMS").fill(lms.url)
    page.get_by_role("button", name="Make a registration address").click()
    address = page.locator("[data-invitation]").inner_text()
    assert faults_of(page) == []
    browser.clear_cookies()
    page.goto(f"{lms.url}/tools?{urlencode({'url': address})}")
    tool.get_by_role("button", name="Return to the LMS").click()
    expect(page.locator("body")).to_contain_text("org.imsglobal.lti.close")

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
        tool.get_by_role("button", name="Open in a new tab").click()
    opened.value.wait_for_url(live_server.url + classroom.url("assignment", assignment))
    expect(opened.value.locator(".who")).to_have_text("Wei <b>Zhang")

    share_session(browser, classroom.signed_in(root), live_server.url)
    page.set_viewport_size(PHONE)
    page.goto(unit_page)
    expect(page.get_by_text("Working")).to_be_visible()
    assert faults_of(page) == []
    browser.close()
    assert not refusals
