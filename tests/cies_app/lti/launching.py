"""The steps of a launch, as a browser takes them."""

from urllib.parse import parse_qsl, urlsplit

from django.test import Client

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/"
MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/"
TEACHER = "http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"
STUDENT = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"


def launch_form(lms, browser, message, **signing):
    """What the LMS has the browser post to CIES."""
    in_tab = {"Sec-Fetch-Dest": "document"}
    sent = browser.post("/lti/login/", lms.login_request(message), headers=in_tab)
    sent = browser.get(sent.url) if sent.status_code == 303 else sent
    assert sent.url.startswith(f"{lms.url}/login?")
    return lms.authorise(dict(parse_qsl(urlsplit(sent.url).query)), **signing)


def launch(lms, message, **signing):
    browser = Client()
    return browser.post("/lti/launch/", launch_form(lms, browser, message, **signing), follow=True)
