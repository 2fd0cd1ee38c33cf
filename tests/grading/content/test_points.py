"""The real models on texts and on transcripts."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import grading
from grading.assessment import Slide
from grading.content.embeddings import embed, vectors_by_second, with_sentences
from grading.content.outline import outline
from grading.content.points import find_points, judge_passage
from grading.content.topic import match_topic
from grading.findings import Passage
from grading.versions import outdated
from tests.grading.content.talks import heard, talk

PLANTS = (
    "Today my talk is about plants. Green leaves give off oxygen during the day. "
    "Roots never take up any water from the soil. A plant's stem holds up its leaves and flowers. "
    "Bees carry pollen from one flower to the next. Seeds grow into new plants in spring."
)
TRAINS = (
    "The first railways were built in England. Steam engines pulled the early trains. "
    "Diesel locomotives replaced them on most lines. Today the fastest trains are electric. "
    "A railway ticket is often cheaper than a flight. Stations stand in the middle of town."
)
OXYGEN, ROOTS, MOON = "Plants release oxygen.", "Roots absorb water.", "The Moon causes the tides."


def statuses(findings):
    return [finding.status for finding in findings]


def test_a_paraphrase_a_denial_and_a_gap_are_told_apart():
    made, denied, _ = found = grading.check_points(PLANTS, [OXYGEN, ROOTS, MOON])
    assert statuses(found) == ["covered", "contradicted", "missing"]
    assert made.quote.endswith("Green leaves give off oxygen during the day.")
    assert "Roots never" in denied.quote
    assert made.start is None


def test_a_point_is_found_in_mandarin_and_across_languages():
    text = "今天我讲植物。绿色的叶子在白天会放出氧气。根从来不吸收水分。"
    found = grading.check_points(text, ["植物释放氧气。", OXYGEN, ROOTS], language="zh")
    assert statuses(found) == ["covered", "covered", "contradicted"]
    assert statuses(grading.check_points(PLANTS, ["植物释放氧气。"])) == ["covered"]


def test_a_point_may_be_spread_over_neighbouring_sentences():
    text = f"{TRAINS} Now think of the octopus. This animal has three hearts. {PLANTS}"
    (found,) = grading.check_points(text, ["An octopus has three hearts."])
    assert found.status == "covered"
    assert "three hearts" in found.quote


def test_a_point_of_two_claims_needs_both_and_falls_with_either():
    stem = "The stem holds up the leaves."
    points = [f"{OXYGEN} {second}" for second in (stem, ROOTS, MOON)]
    both, denied, half = statuses(grading.check_points(PLANTS, points))
    assert (both, denied) == ("covered", "contradicted")
    assert half in ("unsure", "missing")


def test_a_talk_gives_the_passages_time():
    features = talk(PLANTS)
    (found,) = find_points(features, [OXYGEN])
    said = [word.word for word in features.words if found.start <= word.start < found.end]
    assert (found.status, " ".join(said)) == ("covered", found.quote)
    assert judge_passage(OXYGEN, Passage(found.quote)).covered == found.passages[0].covered


def test_a_point_that_is_only_on_a_slide_is_shown_as_such():
    slides = (Slide(0, 5, "Trains"), Slide(5, 9, "Leaves\nGreen plants give off oxygen"))
    (found,) = find_points(talk(TRAINS, slides=slides), [OXYGEN])
    assert (found.status, found.on_slide, found.start, found.end) == ("covered", True, 5, 9)


def test_a_poor_transcript_is_unsure_and_never_a_miss():
    guessed = talk(words=heard(PLANTS, confidence=0.2))
    assert statuses(find_points(guessed, [OXYGEN, ROOTS, MOON])) == ["unsure"] * 3
    with_gap = talk(words=heard(PLANTS, start=10), lost={"sound": np.array([[1.0, 9.0]])})
    made, gone = find_points(with_gap, [OXYGEN, MOON])
    assert (made.status, gone.status, gone.start, gone.end) == ("covered", "unsure", 1, 9)
    (silent,) = find_points(talk(), [OXYGEN])
    assert (silent.status, silent.probability) == ("unsure", None)


@pytest.mark.parametrize("text", ["", " \n", "?", "[SEP] \ud800 <s>", "x" * 5000])
def test_a_text_that_says_nothing_makes_no_point(text):
    assert statuses(grading.check_points(text, [OXYGEN])) != ["covered"]


@pytest.mark.parametrize(
    ("text", "points", "options", "cause"),
    [
        (PLANTS, OXYGEN, {}, "a list"),
        (PLANTS, [OXYGEN, " "], {}, "point 2 is not"),
        (PLANTS, [OXYGEN] * 61, {}, "at most 60"),
        (PLANTS, [OXYGEN * 100], {}, "over 2,000"),
        (PLANTS * 1000, [OXYGEN], {}, "at most 200,000"),
        (PLANTS, [OXYGEN], {"language": "xx"}, "not a known language"),
    ],
    ids=range(6),
)
def test_bad_input_is_refused_with_its_cause(text, points, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        grading.check_points(text, points, **options)


def test_older_features_get_their_embeddings_from_their_words_once():
    old = talk(PLANTS)
    del old.made_by["sentences"]
    stored = grading.Features.from_bytes(with_sentences(old).to_bytes())
    assert not outdated(stored.made_by)
    assert with_sentences(stored) is stored
    assert find_points(stored, [OXYGEN]) == find_points(old, [OXYGEN])


def test_stored_embeddings_are_used_unless_the_words_or_the_model_changed():
    stored = with_sentences(talk(PLANTS))
    marked = replace(stored, sentence_vectors=np.ones_like(stored.sentence_vectors))
    assert (vectors_by_second(marked)[0] == 1).all()
    by_another = replace(marked, made_by=marked.made_by | {"sentences": "another"})
    np.testing.assert_equal(vectors_by_second(by_another), vectors_by_second(stored))
    mended = with_sentences(replace(marked, words=heard(TRAINS)))
    np.testing.assert_equal(mended.sentence_vectors, embed(mended.sentences))


@pytest.mark.parametrize(
    ("title", "instructions", "status"),
    [
        ("How plants grow", "", "on_topic"),
        ("植物的生长", "", "on_topic"),
        ("Explain inflation", "", "off_topic"),
        ("Homework 3", "Record a video that explains how interest rates work.", "off_topic"),
        ("Homework 3", "", "unsure"),
        ("第三次作业", "请在周五前提交。", "unsure"),
        ("PHYS 101 final", "Wear formal clothes. Talk for about three minutes.", "unsure"),
        ("Inflation", "Or choose any other subject.", "unsure"),
        ("Describe a famous invention", "", "unsure"),
    ],
)
def test_a_talk_is_off_the_topic_only_of_a_brief_that_fixes_one(title, instructions, status):
    assert match_topic(talk(PLANTS), title, instructions).status == status


def test_a_short_or_unclear_talk_is_never_off_the_topic():
    for features in (talk("Plants are green."), talk(words=heard(PLANTS, confidence=0.2))):
        assert match_topic(features, "Explain inflation").status == "unsure"


def test_the_outline_changes_with_the_topic():
    slow = [replace(w, start=2 * w.start, end=2 * w.end) for w in heard(f"{PLANTS} {TRAINS}")]
    plants, trains = outline(talk(words=tuple(slow)))
    assert plants.end == trains.start == slow[len(PLANTS.split())].start
    assert plants.title in PLANTS
    assert trains.title in TRAINS
    assert outline(talk(PLANTS)) == outline(talk()) == ()


@pytest.mark.slow
def test_judging_loads_no_torch():
    code = (
        "import grading, sys; grading.check_points('a b', ['c']); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["good", "wrong", "offtopic"])
def test_spoken_talks_on_a_topic_that_the_judge_never_saw(shared, name):
    points = (shared / "faults/talks/points.txt").read_text().splitlines()
    features = grading.analyse(shared / f"faults/talks/{name}.m4a", embed=False)
    found = statuses(find_points(features, points))
    if name == "wrong":
        assert "covered" not in found
        assert found.count("contradicted") >= 3
    else:
        assert found == ["covered" if name == "good" else "missing"] * 5
    topic = match_topic(features, "Explain metal fatigue").status
    assert topic == ("off_topic" if name == "offtopic" else "on_topic")
