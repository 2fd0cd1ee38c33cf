import re
from itertools import groupby

import pytest

import grading
from benchmarks.accuracy.transcripts import hear, read_rows, score
from grading.features import Features, HeardWord
from grading.languages import join_words, language_codes
from grading.runtime.pretrained import SPEECH_MODEL, SPEECH_MODEL_SETTING
from grading.speech.chinese import as_characters, in_script
from grading.speech.language_shares import language_shares
from grading.speech.transcription.languages import checked_languages
from grading.speech.transcription.whisper import download_whisper
from grading.versions import current_parts, outdated


@pytest.fixture(scope="module")
def sentences(shared):
    rows = read_rows(shared / "data/languages/transcripts.csv")
    return {re.search(r"(\w+-\d+)\.ogg$", row["file"])[1]: row for row in rows}


@pytest.fixture(scope="module")
def mostly_spanish(shared):
    return grading.analyse(shared / "faults/speech/mostly_spanish.ogg", embed=False)


def runs(words):
    groups = groupby(words, lambda word: word.language)
    return [(language, join_words(word.word for word in group)) for language, group in groups]


def test_a_talk_that_changes_language_is_written_in_each(mostly_spanish):
    (first, english), (second, spanish) = runs(mostly_spanish.words)
    assert (first, second) == ("en", "es")
    assert english.endswith("about bees.")
    assert "por la mañana" in spanish
    assert language_shares(mostly_spanish.words)["es"] == pytest.approx(0.8, abs=0.08)
    assert Features.from_bytes(mostly_spanish.to_bytes()).words == mostly_spanish.words


def test_english_is_scored_on_the_english_alone(mostly_spanish):
    spanish = min(word.start for word in mostly_spanish.words if word.language == "es")
    assert max(phrase.end for phrase in mostly_spanish.phrases) <= spanish + 0.1
    assert grading.judge(mostly_spanish).oral.fluency is not None


@pytest.mark.parametrize(("allowed", "wrong"), [("en", True), ("en,zh", True), ("en,es", False)])
def test_the_most_spoken_language_must_be_an_allowed_one(mostly_spanish, allowed, wrong):
    problems = grading.judge(mostly_spanish, grading.Criteria(language=allowed)).problems
    assert ("wrong_language" in {problem.code for problem in problems}) == wrong


def test_one_short_sentence_in_another_language_is_neither_lost_nor_translated(sentences):
    counts = score([sentences[name] for name in ("en-003", "zh-06", "en-009")])
    assert (counts["lost"], counts["foreign"]) == (0, 0)
    assert counts["errors"] < 0.15 * counts["said"]


def test_english_is_noticed_where_german_was_asked_for(sentences):
    assert list(language_shares(hear([sentences["en-003"]["file"]], "de").words)) == ["en"]


@pytest.mark.parametrize("allowed", ["en", "en,zh"])
def test_a_strong_accent_is_not_another_language(shared, allowed):
    files = sorted((shared / "data/speech/train").glob("09645*.ogg"))[:4]
    assert list(language_shares(hear(files, allowed).words)) == ["en"]


@pytest.mark.parametrize(("tag", "phrase"), [("zh", "让他们也可以"), ("zh-TW", "讓他們也可以")])
def test_mandarin_is_punctuated_and_in_the_chosen_script(sentences, tag, phrase):
    ((language, text),) = runs(hear([sentences["zh-04"]["file"]], tag).words)
    assert (language, text[: len(phrase)], text[-1]) == ("zh", phrase, "。")


def test_mandarin_is_one_character_a_word_and_a_term_stays_whole():
    pieces = [HeardWord(w, at, at + 1, 1.0) for at, w in enumerate(["我們", "用C++", "头", "发,"])]
    words = as_characters(pieces)
    assert [(w.word, w.language) for w in words[2:4]] == [("用", "zh"), ("C++", "en")]
    assert [word.start for word in words] == [0, 0.5, 1, 1.5, 2, 3]
    for is_traditional, text in ((False, "我们用C++头发，"), (True, "我們用C++頭髮，")):  # noqa: RUF001
        assert join_words(w.word for w in in_script(words, is_traditional=is_traditional)) == text


def test_several_languages_are_read_from_their_tags():
    assert checked_languages("EN-GB, zh_TW,en") == "en,zh-Hant"
    assert checked_languages("zh-Hans-HK") == "zh"
    assert language_codes("en,zh-Hant") == ("en", "zh")
    with pytest.raises(ValueError, match="'xx' is not a known language"):
        checked_languages("en,xx")


def test_a_school_names_its_own_model_and_older_transcripts_become_outdated(sentences, monkeypatch):
    file, made_by = sentences["de-003"]["file"], current_parts()
    by_default = hear([file], "de").words
    monkeypatch.setenv(SPEECH_MODEL_SETTING, str(download_whisper(SPEECH_MODEL)))
    by_its_own = hear([file], "de").words
    assert "Frauen" in join_words(word.word for word in by_its_own)
    assert by_its_own != by_default
    assert outdated(made_by) == {"transcript"}
