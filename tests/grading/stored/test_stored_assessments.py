import json
import pickle
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import pytest

from cies_app.api.shapes.evidence import shape_of
from grading import Band, Criteria, Features, judge
from grading.audiences import SeenBy, shown_to
from grading.stored.assessments import (
    ASSESSMENT_FORMAT,
    StoredAssessment,
    as_json,
    from_json,
    read_assessment,
    store_assessment,
)
from grading.stored.messages import store_message
from tests.synthetic_features import class_model, features, student

CRITERIA = Criteria(
    {"seconds": Band(low=30), "words_per_minute": Band(80, 210)},
    key_terms=("word", "100% of %(x)s"),
    advice={"speech_share": Band(low=0.99)},
    text="word for word",
)


@dataclass(frozen=True)
class Slide:
    start: float
    text: str


@dataclass(frozen=True)
class WithSlides(StoredAssessment):
    slides: Annotated[tuple[Slide, ...], SeenBy.STUDENT] = ()
    notes: tuple[Slide, ...] = ()


def through_json(value):
    return json.loads(json.dumps(value))


def any_assessment(seed):
    random = np.random.default_rng(seed)
    if seed % 2:
        return judge(student(random, *random.random(2)), model=class_model())
    pause, problems = random.uniform(0, 20), [(), ("noisy",), ("too_short",)][seed % 3]
    talk = features(60, [(0, 20), (20 + pause, 60)], random.uniform(40, 260), problems=problems)
    return judge(Features.from_bytes(talk.to_bytes()), CRITERIA)


@pytest.mark.parametrize("seed", range(12))
def test_an_assessment_is_stored_without_its_sentences_and_read_back_whole(seed):
    assessment = pickle.loads(pickle.dumps(any_assessment(seed)))
    stored = through_json(store_assessment(assessment, ("gesturing",)))
    assert read_assessment(stored) == StoredAssessment(**vars(assessment), waived=("gesturing",))
    lists = (stored[name] for name in ("problems", "checks", "advice", "moments"))
    messages = [*stored["reasons"], *(each["message"] for entries in lists for each in entries)]
    assert {type(part) for message in messages for part in message} == {dict}
    assert through_json(assessment.as_dict())["reasons"] == [*assessment.reasons]


def test_fields_may_come_and_go_but_a_newer_format_is_refused():
    stored = through_json(store_assessment(judge(features())))
    del stored["advice"]
    stored["measures"]["retired"] = stored["retired"] = 1
    assert read_assessment(stored) == StoredAssessment(**vars(judge(features())))
    with pytest.raises(ValueError, match="newer CIES"):
        read_assessment(stored | {"format": ASSESSMENT_FORMAT + 1})


def test_new_evidence_is_stored_and_served_by_its_annotation_and_is_closed_without_one():
    slides = (Slide(2.0, "Fatigue"),)
    result = replace(WithSlides(**vars(judge(features()))), slides=slides, notes=slides)
    assert from_json(through_json(as_json(result, store_message)), WithSlides) == result
    for audience in SeenBy:
        shown, is_open = shown_to(audience, result), audience >= SeenBy.STUDENT
        assert (shown.slides, shown.notes) == (slides if is_open else (), ())
        served = shape_of(WithSlides, audience)(shown).data
        assert served.get("slides") == ([{"start": 2.0, "text": "Fatigue"}] if is_open else None)
        assert "notes" not in served
