import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from django.apps import apps
from django.db.models import CharField, TextField
from django.utils import translation

from grading.assessment import Problem
from grading.features.problems import message_for
from grading.judging.verdict import judge
from tests.cies_app import classroom
from tests.cies_app.points import talks
from tests.cies_app.whole_site.school import OF_THE_STUDENT
from tests.synthetic_features import features

READ_ATTRIBUTES = {"aria-label", "title", "placeholder", "alt"}
# Two words in a row, other than the name of a command.
PHRASE = re.compile(r"\b(?!cies )[A-Za-z]+[,.:]? [a-z]{2,}")
# People's own words in JSON fields. They are listed, since the engine's sentences are there too.
WRITTEN_OR_SAID = {
    *(point.text for point in talks.CRITERIA.statements),
    *talks.SAID,
    *(line for slide in classroom.SLIDES for line in slide.text.splitlines()),
}


class Wording(HTMLParser):
    """What a person reads or hears of a page, and what its scripts can show."""

    def __init__(self, page):
        super().__init__()
        self.texts, self.tag = [], None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tag = tag
        self.texts += [
            value
            for name, value in attributes
            if value
            and (name in READ_ATTRIBUTES or (name.startswith("data-") and value[0].isupper()))
        ]

    def handle_endtag(self, tag):
        self.tag = None

    def handle_data(self, data):
        if self.tag not in ("code", "kbd", "script"):
            self.texts.append(data.strip())


@pytest.fixture
def engines_own_sentences(monkeypatch):
    talk = features(words_per_minute=60, speech=[(0, 20), (26, 60)])
    dark = Problem("dark", 2, 5, message_for("dark"))
    judged = judge(replace(talk, problems=(dark,)))
    said = ("reasons", "problems", "checks", "advice", "moments")
    result = replace(classroom.RESULT, **{name: getattr(judged, name) for name in said})
    monkeypatch.setattr(classroom, "RESULT", result)


def typed_by_people():
    """Matches each stored text of several words, and each name."""
    texts = {
        text
        for model in apps.get_app_config("cies_app").get_models()
        for field in model._meta.fields
        if isinstance(field, CharField | TextField)
        for text in model.objects.values_list(field.name, flat=True)
        if text and " " in text
    }
    longest_first = sorted({*texts, *WRITTEN_OR_SAID, OF_THE_STUDENT}, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)))


def test_no_page_is_left_with_an_english_sentence(engines_own_sentences, school):
    texts, pages = {}, set()
    with translation.override("en"):
        for client, addresses in school.walks():
            client.cookies["django_language"] = "zh-hans"
            for name, _, address in addresses:
                response = None if "/api/" in address else client.get(address)
                if response and response.get("Content-Type", "").startswith("text/html"):
                    texts |= dict.fromkeys(Wording(response.text).texts, name)
                    pages |= {name} if response.status_code == 200 else set()
    typed = typed_by_people()
    assert {text: name for text, name in texts.items() if PHRASE.search(typed.sub("·", text))} == {}
    assert len(pages) > 35
    assert {"password_reset", "password_reset_confirm", "cies:invitation"} <= pages
    assert any("画面太暗" in text for text in texts)
    assert any("语速为每分钟" in text for text in texts)
