"""The whole engine on a real face and a real lecture."""

import numpy as np
import pytest

import grading
from tests.recordings import ffmpeg


@pytest.fixture(scope="module")
def features(talk):
    return grading.analyse(talk)


def test_a_good_talk_is_qualified_with_its_evidence(features):
    assessment = grading.judge(features)
    assert (assessment.verdict, assessment.basis) == ("qualified", "criteria")
    assert assessment.problems == ()
    assert 120 < assessment.measures.words_per_minute < 180
    assert assessment.measures.presenter_visible >= 0.95
    assert assessment.measures.facing_camera >= 0.95
    words = assessment.transcript
    assert "conservation of mechanical energy" in " ".join(word.word for word in words)
    pendulum = next(word for word in words if word.word.startswith("pendulum"))
    assert 7 < pendulum.start < pendulum.end < 10


def test_each_second_has_both_embeddings_and_the_signals(features):
    assert {name: rows.shape for name, rows in features.embeddings.items()} == {
        "picture": (20, 2048),
        "sound": (20, 16),
    }
    assert {len(values) for values in features.signals.values()} == {20}
    assert np.isfinite(features.embeddings["picture"]).all()


def test_a_talk_that_is_mostly_room_tone_is_unqualified_for_its_pauses(halting_talk):
    assessment = grading.assess(halting_talk)
    assert assessment.verdict == "unqualified"
    assert any("Long pauses" in reason for reason in assessment.reasons)
    pauses = [moment for moment in assessment.moments if moment.kind == "long_pause"]
    for pause, start in zip(pauses, (2, 8, 14), strict=True):
        assert pause.start < start + 0.3 < start + 3.7 < pause.end


def test_a_silent_recording_has_no_words_and_keeps_its_picture_measures(talk, tmp_path):
    ffmpeg("-i", talk, "-t", 11, "-af", "volume=0", "-c:v", "copy", tmp_path / "silent.mp4")
    assessment = grading.assess(tmp_path / "silent.mp4")
    assert assessment.verdict == "cannot_assess"
    assert [problem.code for problem in assessment.problems] == ["silent"]
    assert (assessment.transcript, assessment.measures.words_per_minute) == ((), None)
    assert assessment.measures.presenter_visible >= 0.95


def test_the_default_profile_stays_close_to_the_published_sampling(talk, tmp_path):
    ffmpeg("-ss", 1, "-i", talk, "-t", 3, tmp_path / "short.mp4")
    default, reference = (
        grading.analyse(tmp_path / "short.mp4", profile=name) for name in ("default", "reference")
    )
    assert [problem.code for problem in reference.problems] == ["too_short"]
    assert default.words == reference.words
    for channel, least in (("picture", 0.95), ("sound", 0.7)):
        ours, theirs = (f.embeddings[channel].astype(float).ravel() for f in (default, reference))
        assert np.corrcoef(ours, theirs)[0, 1] > least


def test_an_error_in_the_progress_callback_ends_the_analysis(talk):
    def give_up(share):
        raise TimeoutError(share)

    with pytest.raises(TimeoutError):
        grading.analyse(talk, on_progress=give_up)


def test_brief_dropouts_leave_the_model_its_sound_channel(talk, tmp_path):
    holes = "asetnsamples=480,volume=0:enable='lt(mod(t+1,2),0.1)':eval=frame"
    ffmpeg("-i", talk, "-vn", "-af", holes, tmp_path / "holes.wav")
    features = grading.analyse(tmp_path / "holes.wav")
    assert "dropouts" in [problem.code for problem in features.problems]
    assert np.isfinite(features.signal("speech")).mean() > 0.5
    assert np.isfinite(features.embeddings["sound"]).mean() > 0.5


def test_a_microphone_that_dies_three_times_is_no_slow_pace(shared, tmp_path):
    dead = "volume=0:enable='between(mod(t,11),4,11)*lt(t,33)':eval=frame"
    ffmpeg("-i", shared / "data/lecture/physics.webm", "-t", 36, "-af", dead, tmp_path / "a.wav")
    assessment = grading.assess(tmp_path / "a.wav")
    assert assessment.verdict != "unqualified"
    assert "dropouts" in [problem.code for problem in assessment.problems]
