"""Key terms, readings and pace, on what the recogniser really hears."""

import wave

import numpy as np
import pytest
from faster_whisper import decode_audio

from benchmarks.accuracy.transcripts import read_rows
from grading import Criteria, analyse, judge


def hear(shared, name, language="en"):
    return analyse(shared / "faults/speech" / f"{name}.ogg", language=language, embed=False)


def terms_met(talk, *terms):
    checks = judge(talk, Criteria({}, terms)).checks
    return [(check.met, check.value) for check in checks]


@pytest.mark.parametrize("name", ["recipe", "dates"])
def test_units_dates_times_and_money_are_read_as_written(shared, name):
    text = (shared / "faults/speech" / f"{name}.txt").read_text("utf-8")
    assessment = judge(hear(shared, name), Criteria(text=text))
    assert assessment.measures.text_read == 1.0
    assert {word.status for word in assessment.reading} == {"kept"}


def test_inflections_count_and_look_alikes_do_not(shared):
    talk = hear(shared, "terms")
    assert terms_met(talk, "stop", "program", "hypothesis", "analysis") == [(True, 1)] * 4
    assert terms_met(talk, "C#", "WHO", "IT", "US", "notable") == [(False, 0)] * 5
    assert terms_met(talk, "C++", "CO2", "3D printing") == [(True, 1)] * 3


def test_a_mandarin_term_is_heard_in_either_script(shared):
    talk = hear(shared, "mandarin", "zh")
    assert terms_met(talk, "问题", "問題", "光合作用") == [(True, 2), (True, 2), (False, 0)]


def test_real_mandarin_qualifies_at_its_true_pace(shared, tmp_path):
    rows = read_rows(shared / "data/languages/transcripts.csv")
    rows = [row for row in rows if row["language"] == "zh"][:5]
    sound = np.concatenate([decode_audio(row["file"]) for row in rows])
    with wave.open(str(tmp_path / "talk.wav"), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes((sound * 32767).astype("<i2").tobytes())
    talk, text = (
        analyse(tmp_path / "talk.wav", language="zh", embed=False),
        "".join(row["text"] for row in rows),
    )
    assessment = judge(talk, Criteria(text=text))
    true_pace = 60 * len(text) / (talk.speech[-1, 1] - talk.speech[0, 0])
    assert assessment.measures.characters_per_minute == pytest.approx(true_pace, rel=0.05)
    assert assessment.measures.text_read > 0.85
    assert (assessment.verdict, assessment.language_shares) == ("qualified", {"zh": 1.0})
