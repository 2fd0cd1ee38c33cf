"""What findings make of a verdict. The findings are written out, so no text model runs."""

from dataclasses import replace
from random import Random

import pytest

from grading import Band, Criteria, Point
from grading.findings import Finding
from grading.judging.content import result_of, with_points
from grading.judging.point_lists import listed_points
from grading.judging.verdict import judge
from grading.stored.assessments import read_assessment, store_assessment
from tests.synthetic_features import class_model, features, graded_class

TEXTS = ("Cracks grow.", "Steel has a limit.", "Corners are weak.")
ALL = Criteria(points=TEXTS)
ANY_TWO = Criteria(points=[Point(text, required=False) for text in TEXTS], min_points=2)
STATUSES = ("covered", "contradicted", "missing", "unsure")
TALK = features()


def found(*statuses, texts=TEXTS, **more):
    pairs = zip(texts, statuses, strict=False)
    return [Finding(text, status, 0.5, 65, 70, "So it goes.", **more) for text, status in pairs]


@pytest.mark.parametrize(
    ("criteria", "statuses", "verdict", "cautions"),
    [
        (ALL, "covered covered covered", "qualified", ()),
        (ALL, "covered unsure covered", "qualified", ("unsure_points",)),
        (ALL, "covered missing covered", "unqualified", ("doubtful",)),
        (ALL, "covered missing contradicted", "unqualified", ()),
        (ANY_TWO, "covered covered contradicted", "qualified", ()),
        (ANY_TWO, "covered unsure missing", "qualified", ("unsure_points",)),
        (ANY_TWO, "covered missing missing", "unqualified", ("doubtful",)),
        (ANY_TWO, "missing missing missing", "unqualified", ()),
    ],
)
def test_only_what_is_sure_decides(criteria, statuses, verdict, cautions):
    result = judge(TALK, criteria, findings=found(*statuses.split()))
    assert (result.verdict, result.look_closely) == (verdict, cautions)


def test_content_comes_first_in_the_reasons():
    result = judge(features(words_per_minute=40), ALL, findings=found("contradicted", "missing"))
    assert result.reasons[:2] == (
        "The talk contradicts this point: “Cracks grow.” At 1:05: “So it goes.”",
        "This point is not made: “Steel has a limit.”",
    )
    assert "pace" in result.reasons[2]


def test_a_stated_misconception_fails_and_a_refuted_one_does_not():
    criteria = Criteria(misconceptions=TEXTS[:1])
    verdicts = [judge(TALK, criteria, findings=found(status)).verdict for status in STATUSES]
    assert verdicts == ["unqualified", "qualified", "qualified", "qualified"]


def test_a_point_that_is_only_on_a_slide_is_left_to_the_teacher():
    result = judge(TALK, ALL, findings=found(*["covered"] * 3, on_slide=True))
    assert (result.verdict, result.doubt, result.points[0].on_slide) == ("qualified", 1, True)
    assert "rests on delivery alone" in result.reasons[0]


@pytest.mark.parametrize(
    ("talk", "waived"),
    [
        (replace(TALK, words=tuple(replace(w, confidence=0.2) for w in TALK.words)), ()),
        (features(problems=["truncated"]), ()),
        (TALK, ("pronunciation",)),
        (TALK, ("sound",)),
    ],
)
def test_a_poor_transcript_or_an_accommodation_fails_nobody(talk, waived):
    findings = found("missing", "contradicted", "missing")
    result = judge(talk, replace(ALL, waived=waived), findings=findings)
    assert result.verdict != "unqualified"
    assert {each.status for each in result.points} == {"unsure"}


def test_points_alone_can_decide():
    alone = replace(ALL, bands={})
    assert judge(TALK, alone, findings=found(*["covered"] * 3)).verdict == "qualified"
    assert judge(TALK, alone, findings=found("missing")).verdict == "unqualified"


def test_a_missing_point_overrules_a_model_and_a_tick_gives_the_model_its_say_back():
    talk, model = graded_class(1, seed=5)[0].features, class_model()
    passed = judge(talk, ALL, model, findings=found(*["covered"] * 3))
    failed = judge(talk, ALL, model, findings=found("covered", "covered", "missing"))
    assert (passed.verdict, passed.basis) == ("qualified", "model")
    assert (failed.verdict, failed.basis, failed.probability) == ("unqualified", "criteria", None)
    again = with_points(read_assessment(store_assessment(failed)), ALL, passed.points)
    assert (again.verdict, again.basis, again.reasons) == ("qualified", "model", passed.reasons)


def test_without_points_the_verdict_says_what_it_rests_on_and_off_topic_only_flags():
    plain, astray = judge(TALK), judge(TALK, Criteria(topic="Fatigue"), off_topic=True)
    assert plain.reasons[-1].startswith("This verdict rests on delivery alone.")
    assert (astray.verdict, astray.look_closely) == ("qualified", ("off_topic",))
    assert "off the topic" in astray.reasons[0]


def test_points_ask_for_no_picture():
    sound_alone = features(problems=["no_video"])
    assert judge(sound_alone, ALL).problems == judge(sound_alone).problems == ()


def test_being_less_sure_never_fails_a_talk_and_earlier_points_leave_no_trace():
    random = Random(1)
    texts = (*TEXTS, "Metal heals.")
    for _ in range(60):
        points = [Point(text, required=random.random() < 0.5) for text in TEXTS]
        bands = {"seconds": Band(low=random.choice([10, 10, 100]))}
        criteria = Criteria(
            bands, points=points, min_points=random.randrange(4), misconceptions=texts[3:]
        )
        findings = found(*random.choices(STATUSES, k=4), texts=texts)
        vaguer = [replace(f, status="unsure") if random.random() < 0.5 else f for f in findings]
        sure, unsure = (judge(TALK, criteria, findings=each) for each in (findings, vaguer))
        assert unsure.verdict == "qualified" or sure.verdict == "unqualified"
        assert with_points(unsure, criteria, map(result_of, findings)) == sure
        assert Criteria.from_dict(criteria.as_dict()) == criteria


@pytest.mark.parametrize(
    "line",
    [
        *(f"{marker}Cracks grow." for marker in ("", "- ", "-", "* ", "•\t", "\uf0b7\t", "1. ")),
        *(f"{marker}Cracks grow." for marker in ("12) ", "(a) ", "iv. ", "1.2. ", "- [ ] ", "1\t")),
        *(f"{marker}Cracks grow." for marker in ("\ufeff", "①", "一、", "1、", "Point 3: ", "B. ")),
        '"Cracks grow.",,',
        "# Points\n\nKey ideas:\n  Cracks   grow.  \n---",
    ],
)
def test_a_list_is_read_as_people_write_it(line):
    assert listed_points(line) == [("Cracks grow.", True)]


@pytest.mark.parametrize(
    "line",
    ["3.5 volts is enough.", "-40 is cold.", "E. coli lives in the gut.", "1:2 is the ratio."],
)
def test_what_only_looks_like_a_marker_stays(line):
    assert listed_points(f"{line} (Optional)") == [(line, False)]


@pytest.mark.parametrize(
    "faulty", [{"points": [" "]}, {"points": ["A claim."] * 31}, {"min_points": 1}]
)
def test_faulty_points_are_refused(faulty):
    with pytest.raises(ValueError, match="point"):
        Criteria(**faulty)
