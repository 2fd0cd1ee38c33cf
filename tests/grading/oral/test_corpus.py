from statistics import fmean

import pytest

import grading
from grading.oral.corpus import hear_examples
from grading.oral.learning.examples import as_rated
from grading.oral.learning.ratings import read_ratings
from grading.oral.scorer import load_scorer
from grading.speech.transcription.transcript import transcribe


def left_out(rating, cause):
    pytest.fail(cause)


def sureness(words):
    return fmean(word.confidence for word in words)


@pytest.fixture(scope="module")
def sentences(shared):
    ratings = read_ratings(shared / "data/speech/labels.csv")
    return [each for each in ratings if each.speaker == "0006"][:4]


def test_training_hears_a_sentence_as_an_analysis_of_its_file_does(sentences):
    # It sets the number of BLAS threads, which moves a spectrogram's last bit.
    grading.prepare(embed=False)
    examples = as_rated(list(hear_examples(sentences, False, left_out)))
    assert len(examples) == len(sentences)
    for example in examples:
        features = grading.analyse(example.rating.file, embed=False)
        (trained_on,) = load_scorer().score_phrases(example.phrases)
        (assessed,) = features.phrases
        assert trained_on.pronunciation == pytest.approx(assessed.pronunciation, abs=0.05)
        assert trained_on.fluency == pytest.approx(assessed.fluency, abs=0.05)


def test_a_joined_phrase_has_the_words_that_were_heard_among_the_others(sentences, monkeypatch):
    heard = []

    def overheard(sound, speech):
        heard.append(transcribe(sound, speech))
        return heard[-1]

    monkeypatch.setattr("grading.oral.corpus.transcribe", overheard)
    *_, joined = hear_examples(sentences[:2], False, left_out)
    assert joined.joined
    assert len(heard) == 3
    assert joined.evidence.recognition[0] == pytest.approx(sureness(heard[-1].draft))
