import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.features import HeardWord
from grading.speech.acoustics.level import loudness_db
from grading.speech.acoustics.timbre import timbre
from grading.speech.transcription.repetitions import Echo, find_echoes
from grading.speech.transcription.verbatim import with_filler, with_repeat


def said(text):
    return [HeardWord(w, at / 2, at / 2 + 0.5, 1.0) for at, w in enumerate(text.split())]


def text_of(words):
    return " ".join(word.word for word in words)


def test_an_echo_doubles_the_words_that_were_written_once():
    assert text_of(with_repeat(said("so we can. Go"), Echo(1.5, 2.5, 1))) == "so we can we can. Go"


def test_what_whisper_wrote_itself_is_not_added_again():
    words = said("so we we um go")
    assert with_repeat(words, Echo(1, 1.5, 0.5)) == words
    assert with_filler(words, HeardWord("um", 1.6, 1.9, 1.0)) == words


@settings(derandomize=True, deadline=None)
@given(st.floats(0, 4), st.floats(0.2, 1.5))
def test_no_word_is_lost_and_time_runs_forward(start, length):
    words = said("a b c d e f g h")
    filled = with_filler(words, HeardWord("um", start, start + length, 1.0))
    repeated = with_repeat(words, Echo(start + length, start + 2 * length, length))
    for result in (filled, repeated):
        assert [w for w in dict.fromkeys(text_of(result).split()) if w != "um"] == list("abcdefgh")
        times = [time for word in result for time in (word.start, word.end)]
        assert times == sorted(times)


def test_a_steady_sound_is_no_echo_of_itself():
    tone = 0.1 * np.sign(np.sin(np.arange(48_000) * 2 * np.pi * 120 / 16_000)).astype(np.float32)
    assert find_echoes(timbre(tone), loudness_db(tone)) == []
