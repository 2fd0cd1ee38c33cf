# ruff: noqa: RUF001
import ast
import re
from pathlib import Path

import pytest
from django.utils import translation

import grading
from cies_app.i18n.engine_messages import translated
from grading.assessment import Measures, OralScores
from grading.criteria import Band, Criteria
from grading.errors import BadInput
from grading.judging.checks import check_advice, check_criteria
from grading.judging.verdict import judge
from grading.media.probe import Limits, probe
from grading.media.screening import screen
from grading.messages import joined
from grading.registry import BOUNDS
from grading.sentences import Template
from grading.stored.messages import CATALOGUE, from_text, to_text
from grading.tables.sheets import read_sheet
from tests.cies_app.i18n.english import english_words
from tests.synthetic_features import features

# Whatever a student, or a teacher with a sheet, can be told is written in one of these.
SPEAKING = (
    *("judging/checks", "judging/moments", "judging/verdict", "features/problems", "registry"),
    *("network/explain/shortfalls", "pipeline/preview", "media/container", "media/probe"),
    *("tables/readings", "tables/sheets", "tables/surveys", "tables/graded_files"),
)
MAXIMA = {name: bounds.maximum for name, bounds in BOUNDS.items()}
SENTENCE = re.compile(r"[a-z]+ [a-z]+.*\.$")


@pytest.fixture(autouse=True)
def in_chinese():
    with translation.override("zh-hans"):
        yield


def assert_all_translated(messages):
    assert messages
    assert [told for told in map(translated, messages) if english_words(told)] == []


def test_a_check_reads_as_one_chinese_sentence_with_its_figures():
    criteria = Criteria(bands={"words_per_minute": Band(140, 160)})
    reason, _ = judge(features(words_per_minute=100), criteria).reasons
    assert reason.startswith("The pace is 100 words a minute (asked: 140 to 160). Rehearse")
    assert (
        translated(reason)
        == "语速为每分钟 100 词（要求：140 至 160）。多加练习，直到句子衔接连贯。"
    )
    with translation.override("en"):
        assert translated(reason) == reason


@pytest.mark.parametrize("problems", [(), ("noisy",), ("dropouts",)])
@pytest.mark.parametrize("share", [None, 0.001, 0.5, 0.99])
def test_every_check_is_translated(share, problems):
    talk = features(seconds=60.0, problems=problems)
    values = {name: share and share * most for name, most in MAXIMA.items()}
    measures, oral = (
        kind(**{name: values.get(name) for name in vars(kind())}) for kind in (Measures, OralScores)
    )
    messages = []
    for low, high in [(0.4, 0.6), (0.4, None), (None, 0.6), (None, 0.0001)]:
        bands = {
            name: Band(low and low * most, high and high * most) for name, most in MAXIMA.items()
        }
        asked = Criteria(bands=bands, key_terms=("光合作用",), text="word")
        advised = Criteria(bands={}, advice=bands, text="word")
        checks = check_criteria(talk, measures, oral, asked)
        unspoken = set() if share else {"characters_per_minute"}
        assert {check.measure for check in checks} == {*BOUNDS, "key_term"} - unspoken
        messages += [c.message for c in (*checks, *check_advice(talk, measures, oral, advised))]
    assert_all_translated(messages)


def test_every_code_is_translated():
    assert_all_translated(
        [
            [{"code": code, "values": dict.fromkeys(re.findall(r"%\((\w+)\)s", wording), "7")}]
            for code, wording in CATALOGUE.items()
        ]
    )


@pytest.mark.parametrize("module", SPEAKING)
def test_the_engine_writes_no_sentence_that_the_catalogue_lacks(module):
    tree = ast.parse((Path(grading.__file__).parent / f"{module}.py").read_text("utf-8"))
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    texts = [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings
    ]
    assert [text for text in texts if SENTENCE.search(text) and translated(text) == text] == []


def test_refusals_of_a_file_and_of_a_sheet_are_translated(tmp_path):
    (notes := tmp_path / "notes").write_text("甲,乙\n1,2,3\n", "utf-8")
    causes = []
    for read in (
        lambda: probe(notes, Limits()),
        lambda: screen(notes, Limits(bytes=4)),
        lambda: probe(tmp_path, Limits()),
        lambda: read_sheet(notes, ["甲", "丙"]),
        lambda: read_sheet(notes, ["甲", "乙"]),
    ):
        with pytest.raises(BadInput) as refusal:
            read()
        causes.append(refusal.value.cause)
    assert len(set(causes)) == 5
    assert_all_translated(causes)
    assert_all_translated([to_text(cause) for cause in causes])
    assert [from_text(to_text(cause)) for cause in causes] == causes


@pytest.mark.parametrize("term", ["Qualified", "Cover it.", "100% of %(x)s", "St. Paul “the” <b>"])
def test_a_key_term_stays_as_the_teacher_typed_it(term):
    reason, _ = judge(features(), Criteria(bands={}, key_terms=(term,))).reasons
    assert translated(reason) == f"未听到关键词“{term}”。请讲到这个词。"


def test_a_sentence_that_the_catalogue_lacks_stays_english():
    assert translated("The moon is out. Look up.") == "The moon is out. Look up."
    partly = joined(Template.LONG_PAUSE.fill(seconds=3), "Look up.")
    assert translated(partly) == translated(to_text(partly)) == "这里停顿了 3 秒。Look up."
    assert translated("") == ""
