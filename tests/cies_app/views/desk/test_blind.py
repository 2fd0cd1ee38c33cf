import re

from cies_app.models import Decision
from grading import assessment as engine
from tests.cies_app.classroom import RESULT, TOO_SLOW, assess, signed_in, url
from tests.cies_app.views.desk.marking import (
    PROPOSALS,
    SCHEME,
    change,
    give_scheme,
    hidden_fields,
    lanes,
)

LONG = engine.Media(200.0, 640, 360, has_video=True, has_audio=True)
FAILING = {
    "media": LONG,
    "levels": PROPOSALS,
    "doubt": 0.9,
    "look_closely": ("doubtful",),
    "influences": (engine.Influence("sound", 100, 110, -2),),
    "channel_effects": {"sound": -2},
    "advice": RESULT.checks,
}
PASSING = {
    "media": LONG,
    "verdict": "qualified",
    "probability": 0.95,
    "reasons": ("All is well.",),
    "checks": (),
    "moments": (),
    "measures": engine.Measures(words_per_minute=140),
    "oral": engine.OralScores(fluency=9),
    "timeline": lanes(words_per_minute=(140.0,) * 20, segments=(engine.SegmentScore(0, 9, 1),)),
}
OF_ONE_REQUEST = r'name="(csrfmiddlewaretoken|key|seen_assessment)" value="[\w-]+"|data-seen="\d+'


def test_a_blind_page_is_the_same_whatever_the_verdict(teacher, assessed):
    client = signed_in(teacher)

    def page(result, *, blind):
        change(assess(assessed, **result), blind=blind)
        return re.sub(OF_ONE_REQUEST, "", client.get(url("submission", assessed)).text)

    for _ in ("without a scheme", "with one"):
        assert page(FAILING, blind=True) == page(PASSING, blind=True)
        assert page(FAILING, blind=True) == page(
            {**PASSING, "verdict": "cannot_assess"}, blind=True
        )
        give_scheme(assessed.assignment, SCHEME)
    shown = page(FAILING, blind=False)
    for part in (
        "Look closely",
        "towards unqualified",
        'data-seek="100.00"',
        "Advice",
    ):
        assert part in shown
        assert part not in page(FAILING, blind=True)

    def draft(result, *, blind):
        change(assess(assessed, **result), blind=blind)
        return client.get(url("draft", assessed), {"level": 0}).json()["text"]

    assert "On delivery" in draft(FAILING, blind=False)
    assert draft(FAILING, blind=True) == draft(PASSING, blind=True) != draft(FAILING, blind=False)


def test_a_blind_grade_needs_no_reason_and_reveals_the_verdict(teacher, assessed):
    client, address = signed_in(teacher), url("submission", change(assessed, blind=True))
    form = hidden_fields(client.get(address)) | {"grade": "qualified", "played": "true"}
    change(assess(assessed), blind=True)
    page = client.post(address, form, follow=True)
    decision = Decision.objects.get()
    assert (decision.how, decision.overrides) == ("blind", True)
    assert "The hidden verdict was: Unqualified." in page.text
    assert TOO_SLOW in page.text
    assert "Give a reason" in client.post(address, form | hidden_fields(page)).text
