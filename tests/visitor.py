"""A person at a browser without JavaScript, who follows links and sends forms over real HTTP."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

PASSWORD = "eleven plums in a row"


@dataclass
class Control:
    """A link, or a button with its form's values."""

    target: str
    values: dict = field(default_factory=dict)
    own: dict = field(default_factory=dict)
    label: str = ""


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        with response:
            self.url, self.status, self.headers = response.url, response.status, response.headers
            self.body = response.read()
        self.text = ""
        self.links, self.buttons = [], []
        self._form = self._open = self._select = None
        if self.headers.get_content_type() == "text/html":
            self.feed(self.body.decode())
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, value = given.get("name"), given.get("value") or ""
        if tag == "a" and "href" in given:
            self.links.append(link := Control(urljoin(self.url, given["href"])))
            self._open = link
        elif tag == "form":
            self._form = Control(urljoin(self.url, given.get("action")))
        elif tag == "button" and self._form:
            self._open = Control(
                self._form.target, self._form.values, {name: value} if name else {}
            )
            self.buttons.append(self._open)
        elif self._form is None:
            return
        elif tag == "select":
            self._select = name
        elif tag == "option" and "selected" in given:
            self._form.values[self._select] = value
        elif tag == "input" and name and given.get("type") not in ("checkbox", "radio"):
            self._form.values[name] = value
        elif tag == "input" and name and "checked" in given:
            self._form.values[name] = given.get("value", "on")

    def handle_endtag(self, tag):
        if tag in ("a", "button"):
            self._open = None

    def handle_data(self, data):
        self.text += data
        if self._open:
            self._open.label += data

    def control(self, among, label):
        found = [control for control in among if control.label.strip() == label]
        assert found, f"No “{label}” at {self.url} ({self.status}): {self.text}"
        return found[0]


class Visitor:
    def __init__(self):
        self.cookies = CookieJar()
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))
        self.page = None

    def open(self, url, body=None, **headers):
        try:
            response = self._opener.open(Request(url, body, headers), timeout=120)
        except HTTPError as error:
            response = error
        self.page = Page(response)
        return self.page

    def follow(self, label):
        return self.open(self.page.control(self.page.links, label).target)

    def press(self, label, **values):
        button = self.page.control(self.page.buttons, label)
        body = encode_multipart(BOUNDARY, button.values | button.own | values)
        return self.open(button.target, body, **{"Content-Type": MULTIPART_CONTENT})

    def sign_in(self, url, username, password=PASSWORD):
        self.open(url)
        self.press("Sign in", username=username, password=password)
        return self

    def hand_in(self, assignment_url, path):
        self.open(assignment_url)
        with path.open("rb") as recording:
            return self.press("Hand in", recording=recording)
