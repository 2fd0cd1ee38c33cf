"""The steps of a launch, as a browser takes them."""

import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

from django.test import Client

from tests.cies_app.auth.visits import user_after

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/"
MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
TEACHER = "http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"
STUDENT = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"


def launch_form(lms, browser, message, **signing):
    """What the LMS has the browser post to CIES."""
    in_tab = {"Sec-Fetch-Dest": "document"}
    sent = browser.post("/lti/login/", lms.login_request(message), headers=in_tab)
    sent = browser.get(sent.url) if sent.status_code == 303 else sent
    assert sent.url.startswith(f"{lms.url}/login?")
    return lms.authorise(dict(parse_qsl(urlsplit(sent.url).query)), **signing)


def launch_in_frame(lms, message):
    """The page in the LMS's frame, where no cookie is kept."""
    in_frame = {"Sec-Fetch-Dest": "iframe"}
    sent = Client().post("/lti/login/", lms.login_request(message), headers=in_frame)
    form = lms.authorise(dict(parse_qsl(urlsplit(sent.url).query)))
    return Client().post("/lti/launch/", form, headers=in_frame)


def field(response, name):
    return unescape(re.search(f'name="{name}" value="([^"]*)"', response.text)[1])


def is_refused(response):
    return response.status_code == 403 and user_after(response) is None


def visit(lms, subject, **place):
    """A launch with the roles that Moodle or Canvas gives this person."""
    roles = {LTI + "roles": lms.product.roles_at_launch(subject)}
    return launch(lms, lms.with_roster(lms.message(subject, "", **place)) | roles)


def launch(lms, message, **signing):
    browser = Client()
    return browser.post("/lti/launch/", launch_form(lms, browser, message, **signing), follow=True)
