from hypothesis import given, settings
from hypothesis import strategies as st

from grading.features import HeardWord
from grading.speech.transcription.verbatim import with_fillers


def said(text):
    return [HeardWord(w, at / 2, at / 2 + 0.5, 1.0) for at, w in enumerate(text.split())]


def test_what_whisper_wrote_itself_is_not_added_again():
    words = said("so we we um go")
    assert with_fillers(words, [HeardWord("um", 1.6, 1.9, 1.0)]) == words


@settings(derandomize=True, deadline=None)
@given(st.floats(0, 4), st.floats(0.2, 1.5))
def test_no_word_is_lost_and_time_runs_forward(start, length):
    filled = with_fillers(said("a b c d e f g h"), [HeardWord("um", start, start + length, 1.0)])
    assert [word.word for word in filled if word.word != "um"] == list("abcdefgh")
    times = [time for word in filled for time in (word.start, word.end)]
    assert times == sorted(times)
