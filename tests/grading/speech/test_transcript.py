import shutil
import subprocess
from io import BytesIO

import numpy as np
import pytest
from faster_whisper import decode_audio
from scipy.signal import lfilter

from benchmarks.accuracy.transcripts import hear as hear_files
from benchmarks.accuracy.transcripts import read_rows, score
from grading import spans
from grading.languages import join_words
from grading.speech.acoustics.activity import find_speech
from grading.speech.acoustics.level import set_level
from grading.speech.disfluencies import mark
from grading.speech.reading import compare
from grading.speech.transcription.transcript import transcribe
from tests.recordings import require

RATE = 16_000


def hear(sound, language="en"):
    sound = sound.astype(np.float32)
    set_level(sound)
    speech = find_speech(sound)
    words = transcribe(sound, speech, language).words
    return words, mark(words, speech, "en")


def espeak(voice, text, pace=150):
    require(shutil.which("espeak-ng"), "espeak-ng")
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(pace), text]
    return decode_audio(BytesIO(subprocess.check_output(command)))


def music(rng):
    time = np.arange(RATE // 2) / RATE
    notes = []
    for hertz in 220 * 2 ** (rng.choice([0, 2, 4, 7, 9, 12], 30) / 12):
        phase = 2 * np.pi * hertz * time + 0.6 * np.sin(2 * np.pi * 6 * time)
        melody = sum(np.sin(n * phase) / n for n in range(1, 9))
        drum = rng.normal(size=len(time)) * np.exp(-40 * time)
        notes.append((melody + np.sin(phase / 2)) * np.exp(-3 * time) + drum)
    return np.concatenate(notes) / 10


def applause(rng):
    claps = (rng.random(15 * RATE) < 60 / RATE) * rng.random(15 * RATE)
    return lfilter([1], [1, -0.99], claps) * rng.normal(0, 0.2, 15 * RATE)


SYNTHETIC_SOUNDS = {
    "silence": lambda rng: np.zeros(15 * RATE),
    "room tone": lambda rng: lfilter([1], [1, -0.95], rng.normal(0, 1e-4, 15 * RATE)),
    "loud noise": lambda rng: rng.normal(0, 0.5, 15 * RATE).clip(-1, 1),
    "music": music,
    "applause": applause,
}


@pytest.fixture(scope="module")
def lecture(shared):
    return decode_audio(str(shared / "data/lecture/physics.webm"))[: 20 * RATE]


@pytest.mark.parametrize("name", SYNTHETIC_SOUNDS)
def test_sound_without_speech_gives_no_words(name):
    words, _ = hear(SYNTHETIC_SOUNDS[name](np.random.default_rng(0)))
    assert words == []


def test_fluent_speech_is_written_down_without_marks(lecture):
    words, marks = hear(lecture)
    opening = "Now I want to return to the conservation of mechanical energy"
    assert {word.status for word in compare(opening, words[:11])} == {"kept"}
    assert not any(marks)


def test_spliced_stumbles_are_marked_where_they_are(lecture):
    words = hear(lecture)[0]
    at = {w.word.strip(".,"): round((w.start + 0.05) * RATE) for w in reversed(words)}
    pieces = [
        lecture[: at["mechanical"]],
        np.pad(espeak("en-us", "um", 100), (RATE // 10, 0)) * lecture.std() * 10,
        lecture[at["mechanical"] : at["lift"]],
        np.zeros(3 * RATE),
        lecture[at["lift"] :],
    ]
    words, marks = hear(np.concatenate(pieces))
    ends = np.cumsum([len(piece) for piece in pieces]) / RATE
    starts = {m: w.start for w, m in reversed(list(zip(words, marks, strict=True))) if m}
    expected = {"filler": ends[0], "pause": ends[3]}
    assert starts == pytest.approx(expected, abs=0.4)


def test_a_sentence_said_over_and_over_keeps_its_words(shared):
    sentence = decode_audio(str(shared / "data/speech/train/000010011.ogg"))
    words, _ = hear(np.tile(sentence, 5))
    assert [word.word.lower() for word in words].count("we") == 5
    # "Call it" may be heard as one word.
    assert len(words) == pytest.approx(20, rel=0.1)


def test_no_word_is_added_to_a_clean_synthetic_talk(shared):
    heard = hear_files([shared / "faults/talks/wrong.m4a"])
    said = [word.word.strip(".,").lower() for word in heard.words]
    assert (said.count("stops"), said.count("surface")) == (1, 1)
    assert not any(mark(heard.words, heard.speech, "en"))


def test_a_real_filler_is_written_and_a_drawn_out_word_is_not(shared):
    def fillers(name):
        heard = hear_files([shared / "data" / name])
        return mark(heard.words, heard.speech, "en").count("filler")

    assert (fillers("vlogs/09.m4a"), fillers("languages/en-008.ogg")) == (1, 0)


def test_clear_english_is_heard_only_once(lecture):
    sound = lecture.copy()
    set_level(sound)
    transcript = transcribe(sound, find_speech(sound))
    assert transcript.words
    assert transcript.words == transcript.draft


def test_the_second_pass_mends_a_learners_words(shared):
    rows = [row for row in read_rows(shared / "data/speech/labels.csv") if row["speaker"] == "3083"]
    mended = drafted = 0
    for row in rows[:4]:
        sound = decode_audio(row["file"])
        set_level(sound)
        transcript = transcribe(sound, find_speech(sound))
        mended += sum(word.status != "kept" for word in compare(row["text"], transcript.words))
        drafted += sum(word.status != "kept" for word in compare(row["text"], transcript.draft))
    assert mended < drafted


def test_a_noise_that_is_heard_alone_gets_no_words(shared):
    sound = decode_audio(str(shared / "data/lecture/physics.webm"))
    set_level(sound)
    pauses = spans.lasting(spans.gaps(find_speech(sound)), 2)
    # The lecturer's demonstration, taken for speech.
    (start,) = pauses[(pauses[:, 0] > 171) & (pauses[:, 0] < 173), 0]
    assert transcribe(sound, np.array([[start + 0.3, start + 1.7]])).words == []


def test_no_sentence_is_lost_where_several_are_joined(shared):
    rows = [row for row in read_rows(shared / "data/speech/labels.csv") if row["speaker"] == "0001"]
    assert score(rows[:6])["lost"] == 0


def test_a_greeting_that_whisper_passes_over_is_heard_again(shared):
    text = join_words(
        w.word for w in hear_files([shared / "faults/speech/mandarin.ogg"], "zh").words
    )
    assert text.startswith("大家好")
    assert text.count("问题") == 2


def test_an_english_term_survives_in_synthetic_mandarin():
    words, _ = hear(espeak("cmn-latn-pinyin", "我们的 project 非常重要。", 140), "zh")
    assert [word.word.lower() for word in words if word.language == "en"] == ["project"]
