"""Lines, captions and pointers for a transcript that has a word for each character."""

import json
import re
from dataclasses import replace

from cies_app.services.students.pointers import pointers_from
from cies_app.views.player.captions import web_vtt
from cies_app.views.player.chinese import script_variants
from cies_app.views.player.transcript import lines_of
from grading import assessment as engine
from grading.criteria import Band, Criteria
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import RESULT, assess, signed_in, url, waiting

# ruff: noqa: RUF001
OPENING = "今天我想向大家介绍一下我们小组这个学期做的项目，"
TALK = f"{OPENING}我们用Python写了程序。他问：“好用吗？”很好用！"
UNSURE = engine.Check("key_term", None, 1, None, None, "It may have been said.", unsure=True)


def spoken(text):
    pieces = re.findall(r"“?(?:[A-Za-z]+|\w)[，。？！：”]*", text)
    return tuple(engine.Word(piece, at / 4, (at + 1) / 4) for at, piece in enumerate(pieces))


def test_lines_end_at_sentences_and_a_long_one_at_a_comma():
    lines = ["".join(word.word for word in line) for line in lines_of(spoken(TALK))]
    assert lines == [OPENING, "我们用Python写了程序。", "他问：“好用吗？”", "很好用！"]


def test_a_caption_has_no_spaces_and_fits_two_lines():
    quick = [replace(word, start=0, end=1) for word in spoken("雨" * 50)]
    assert web_vtt(quick).splitlines()[3::3] == ["雨" * 37, "雨" * 13]
    assert "\n我们用Python写了程序。\n" in web_vtt(spoken(TALK))


def test_the_desk_spaces_english_and_not_mandarin(teacher, assignment, student):
    words = (*spoken("我们用"), engine.Word("deep", 1, 1.2), engine.Word("learning.", 1.2, 1.5))
    skipped = tuple(engine.ReadWord("skipped", each, None, 1, 1) for each in "白云")
    submission = assess(waiting(assignment, student), transcript=words, reading=skipped)
    page = signed_in(teacher).get(url("submission", submission)).text
    assert "我们用deep learning." in page
    assert "<del>白云</del>" in page


def test_each_traditional_form_is_known_to_the_search():
    assert json.loads(script_variants("头发的问题，发现")).items() >= {
        *zip("頭髮問題發現", "头发问题发现", strict=True)
    }
    assert script_variants("Café prices") == "{}"


def test_the_teacher_sees_each_share_and_an_unsure_term(teacher, assignment, student):
    shares = {"en": 0.25, "zh": 0.7, "yue": 0.05}
    submission = assess(waiting(assignment, student), language_shares=shares, checks=(UNSURE,))
    page = signed_in(teacher).get(url("submission", submission)).text
    assert "Languages spoken: Mandarin 70%, English 25%, Another language (yue) 5%" in page
    assert ">Unsure</span><span>It may have been said." in page
    found = Caller(teacher).get("desk", submission)["assessment"]
    assert (found["language_shares"], found["checks"][0]["unsure"]) == (shares, True)


def test_pointers_count_characters_and_find_a_term_beside_an_unsure_one():
    result = replace(
        RESULT,
        language="zh",
        problems=(),
        transcript=spoken(TALK),
        checks=(engine.Check("key_term", 1, 1, None, True, "Said."), UNSURE),
        timeline=engine.Timeline(characters_per_minute=(240.0,) * 20),
    )
    criteria = Criteria({"characters_per_minute": Band(100)}, ("程序", "算法"), language="zh")
    pointers = pointers_from(result, criteria)
    assert [each.message for each in pointers.strengths] == [
        "You hold a steady pace here, of about 240 characters a minute.",
        "You bring in the key term “程序” here.",
    ]
    assert "key_term" not in {each.measure for each in pointers.next_steps}
