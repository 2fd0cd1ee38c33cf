"""Fluent people at their own cameras, and slides with a voice, under the default criteria."""

import pytest

import grading
from tests.recordings import ffmpeg


# Four of them have music or noise behind the voice, and three speak at over 210 words a minute.
@pytest.mark.parametrize("name", ["01", "03", "07", "16", "17"])
def test_a_fluent_speaker_is_qualified_with_no_problem(shared, name):
    path = shared / f"data/vlogs/{name}.m4a"
    assessment = grading.assess(path)
    assert (assessment.verdict, assessment.problems, grading.preview(path)) == ("qualified", (), ())
    assert assessment.oral.expressiveness > 3


def test_slides_with_a_voice_have_no_problem(shared):
    path = shared / "faults/talks/reads_slides.mp4"
    assessment = grading.assess(path)
    assert (assessment.verdict, assessment.problems, grading.preview(path)) == ("qualified", (), ())


def test_a_voice_under_loud_hum_has_no_expressiveness(shared, tmp_path):
    mixed = "sine=50,volume=4[hum];[0:a]loudnorm=I=-24[voice];[voice][hum]amix=duration=first"
    lecture = shared / "data/lecture/physics.webm"
    ffmpeg("-t", 12, "-i", lecture, "-filter_complex", mixed, tmp_path / "hum.wav")
    assessment = grading.assess(tmp_path / "hum.wav")
    assert [problem.code for problem in assessment.problems] == ["noisy"]
    assert assessment.oral.expressiveness is assessment.measures.pitch_range_semitones is None
    assert assessment.oral.pronunciation
