import shutil
import subprocess
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
from faster_whisper import decode_audio
from scipy.signal import lfilter

from grading.speech.acoustics.activity import find_speech
from grading.speech.acoustics.level import set_level
from grading.speech.disfluencies import mark
from grading.speech.reading import compare
from grading.speech.transcription.transcript import Listener
from tests.recordings import require

RATE = 16_000


def hear(sound, language="en"):
    sound = sound.astype(np.float32)
    set_level(sound)
    speech = find_speech(sound)
    listener = Listener(sound, speech, language)
    listener.check_language()
    transcript = SimpleNamespace(words=tuple(listener.hear_all()), language=listener.language)
    return transcript, mark(transcript.words, speech, transcript.language)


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
    transcript, _ = hear(SYNTHETIC_SOUNDS[name](np.random.default_rng(0)))
    assert (transcript.words, transcript.language) == ((), "en")


def test_fluent_speech_is_written_down_without_marks(lecture):
    transcript, marks = hear(lecture)
    opening = "Now I want to return to the conservation of mechanical energy"
    assert {word.status for word in compare(opening, transcript.words[:11])} == {"kept"}
    assert not any(marks)


def test_spliced_stumbles_are_marked_where_they_are(lecture):
    words = hear(lecture)[0].words
    at = {w.word.strip(".,"): round((w.start + 0.05) * RATE) for w in reversed(words)}
    pieces = [
        lecture[: at["mechanical"]],
        np.pad(espeak("en-us", "um", 100), (RATE // 10, 0)) * lecture.std() * 10,
        lecture[at["mechanical"] : at["kilograms"]],
        lecture[at["weighs"] : at["lift"]],
        np.zeros(3 * RATE),
        lecture[at["lift"] :],
    ]
    transcript, marks = hear(np.concatenate(pieces))
    ends = np.cumsum([len(piece) for piece in pieces]) / RATE
    starts = {m: w.start for w, m in reversed(list(zip(transcript.words, marks, strict=True))) if m}
    expected = {"filler": ends[0], "repeat": ends[2], "pause": ends[4]}
    assert starts == pytest.approx(expected, abs=0.4)


def test_a_sentence_said_over_and_over_keeps_its_words(shared):
    sentence = decode_audio(str(shared / "data/speech/train/000010011.ogg"))
    transcript, _ = hear(np.tile(sentence, 5))
    assert [word.word.lower() for word in transcript.words].count("we") == 5
    # "Call it" may be heard as one word.
    assert len(transcript.words) == pytest.approx(20, rel=0.1)


def test_another_language_is_named_and_written_in_that_language():
    text = (
        "Hoy voy a hablar de la conservación de la energía. Cuando dejamos caer una piedra, "
        "se mueve cada vez más rápido. Podemos demostrarlo con un experimento sencillo."
    )
    transcript, _ = hear(espeak("es", text))
    assert transcript.language == "es"
    assert np.mean([word.status == "kept" for word in compare(text, transcript.words)]) > 0.7


def test_english_is_noticed_where_german_was_asked_for(lecture):
    assert hear(lecture, "de")[0].language == "en"


def test_a_strong_accent_is_not_another_language(shared):
    files = sorted((shared / "data/speech/train").glob("09645*.ogg"))[:4]
    transcript, _ = hear(np.concatenate([decode_audio(str(file)) for file in files]))
    assert transcript.language == "en"
    assert transcript.words
