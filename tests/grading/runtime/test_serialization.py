from dataclasses import dataclass, field

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import Features
from grading.runtime import serialization
from tests.synthetic_features import features


@dataclass(frozen=True)
class Slide:
    kind: str
    shown: tuple[float, int]
    lines: list[tuple[str, ...]]


@dataclass(frozen=True)
class Turn:
    speaker: int


@dataclass(frozen=True)
class Break:
    speaker: int


@dataclass(frozen=True)
class Evidence:
    title: Slide | None
    slides: dict[str, tuple[Slide, ...]]
    turns: list[Turn | Break]


@dataclass(frozen=True, eq=False)
class LaterFeatures(Features):
    evidence: Evidence | None = None
    tables: dict[str, np.ndarray] = field(default_factory=dict)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.from_type(Evidence).filter(lambda each: "nan" not in repr(each)))
def test_a_record_comes_back_as_it_was(evidence):
    assert serialization.from_bytes(serialization.to_bytes(evidence), Evidence) == evidence


def test_a_new_kind_of_evidence_needs_only_its_field():
    talk, rows = features(10), np.eye(3, dtype=np.float16)
    evidence = Evidence(Slide("title", (0.5, 1), [("Metal", "fatigue")]), {}, [Turn(1)])
    stored = LaterFeatures(**vars(talk), evidence=evidence, tables={"en": rows}).to_bytes()
    read = LaterFeatures.from_bytes(stored)
    assert read.evidence == evidence
    np.testing.assert_array_equal(read.tables["en"], rows, strict=True)
    assert LaterFeatures.from_bytes(talk.to_bytes()).evidence is None
    assert Features.from_bytes(stored).words == talk.words
