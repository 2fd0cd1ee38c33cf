import random
import re
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.features import HeardWord
from grading.languages import OFFERED_LANGUAGES
from grading.speech.chinese import as_characters
from grading.speech.lexicon.numerals import cardinals, number_in
from grading.speech.reading import compare
from grading.speech.wording import standard_english

VOCABULARY = ["the", "cat", "two", "too", "21", "twenty", "one", "it's", "it", "is", "well-known"]


def heard(text):
    return [HeardWord(word, at, at + 0.5, 1.0) for at, word in enumerate(text.split())]


def faults(text, speech):
    return [
        (w.status, w.written, w.heard) for w in compare(text, heard(speech)) if w.status != "kept"
    ]


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("“Hello,” she said — twice.", "hello She said, twice"),
        ("I do not know, it is late", "I don't know, it's late"),
        ("She’s left and we can’t go", "She has left and we cannot go"),  # noqa: RUF001
        ("a well-known ice cream shop", "a well known ice-cream shop"),
        ("In 1984 he was twenty-one", "In nineteen eighty-four he was 21"),
        ("ZERO THREE FIVE ONE", "0351"),
        (
            "It costs five million dollars, or 2.5% more",
            "It costs $5 million or two point five percent more",
        ),
        ("the 3rd of 1,234", "the third of one thousand two hundred and thirty four"),
        ("Their two knights rode by the sea", "There too nights road buy the see"),
        ("Dr. Lee & I analyse the colour (red)", "Doctor Lee and I analyze the color red"),
        ("we start—then stop", "we, um, start, uh, then stop"),
        ("Größe und Übung", "größe und übung"),
    ],
)
def test_another_way_of_writing_the_same_speech_is_kept(text, speech):
    assert faults(text, speech) == []


@pytest.mark.parametrize(
    ("written", "said"),
    [("ship", "sheep"), ("think", "sink"), ("cats", "cat"), ("2.5", "25"), ("15", "fifty")],
)
def test_a_word_that_sounds_different_is_changed(written, said):
    assert faults(f"say {written} now", f"say {said} now") == [("changed", written, said)]


def cases(table):
    return [
        tuple(map(str.strip, case.split(" ~ ")))
        for line in table.strip().splitlines()
        for case in line.split("|")
    ]


SAID_AS = """
180 °C ~ 180 degrees Celsius | 180°C ~ one hundred and eighty degrees | 350 °F ~ 350 Fahrenheit
500 g ~ 500 grams | 500g ~ five hundred grams | 1 kg ~ one kilo | 300 ml ~ 300 millilitres
2 tbsp ~ two tablespoons | 2 hrs ~ 2 hours | 25 min. ~ 25 minutes | 5 mm ~ 5 millimeters
60 km/h ~ 60 kilometers per hour | 30 mph ~ thirty miles an hour | 20 m² ~ 20 square metres
9.8 m/s² ~ 9.8 meters per second squared | 2.4 GHz ~ 2.4 gigahertz | 16 GB ~ 16 gigabytes
6 ft 2 in ~ six feet two inches | 3 lbs ~ 3 pounds | -5 °C ~ minus five degrees Celsius
five kilometres ~ 5 km | 12 V ~ 12 volts | 50 % ~ fifty per cent | 10-20% ~ 10 to 20 percent
3 May 1998 ~ the 3rd of May 1998 | 3 May ~ May the third | May 3, 1998 ~ May 3rd, 1998
the 3rd of May ~ the 3 May | 21 Sept. 2005 ~ the twenty-first of September two thousand and five
Jan. 1 ~ January first | 03/05/1998 ~ the third of May 1998 | 2024-05-03 ~ May 3rd, 2024
1905 ~ nineteen oh five | the 1990s ~ the nineteen nineties | 1914-1918 ~ 1914 to 1918
8:00 ~ 8 o'clock | 8:00 a.m. ~ 8 AM | 3:30 p.m. ~ 3.30pm | 3:30 ~ half past three
7:45 ~ a quarter to eight | 9:05 ~ nine oh five | 15:30 ~ 3.30 p.m. | 12:00 ~ noon
2/3 ~ two thirds | 1/2 ~ a half | ¾ ~ three quarters | 1½ ~ one and a half
2 1/4 ~ two and a quarter
two-thirds ~ 2/3 | 1/2 cup ~ half a cup | 0.5 ~ point five | 7/10 ~ 7 out of 10 | 3:2 ~ 3 to 2
£4.50 ~ four pounds fifty | £4.50 ~ 4 pounds and 50 pence | $9.99 ~ nine ninety-nine
$0.75 ~ 75 cents | €20 ~ twenty euros | 20 € ~ €20 | $5m ~ $5 million | 50p ~ fifty pence
$2.5 billion ~ 2.5 billion dollars | $1,200 ~ twelve hundred dollars | 10 000 ~ 10,000
Henry VIII ~ Henry the Eighth | Elizabeth I ~ Elizabeth the first | World War II ~ World War 2
e.g. ~ for example, | i.e. ~ that is | etc. ~ et cetera | No. 7 ~ number seven
St. Paul ~ Saint Paul
2 + 2 = 4 ~ two plus two equals four | C# ~ C sharp | aged 11-16 ~ aged 11 to 16
3-5 May ~ the 3rd to the 5th of May | May 3-5 ~ May 3rd through 5th | 1990-95 ~ 1990 to 1995
US$5 ~ 5 US dollars | 1 hr ~ an hour | 1 km/h ~ one kilometer per hour | 3 c. ~ three cups
Kathryn ~ Catherine | Sintra ~ Cintra | Ms. Okonkwo ~ Ms. Okonquo | 50-year-old ~ fifty year old
"""
NOT_SAID_AS = """
500 g ~ 500 kilograms | 5 mm ~ 5 meters | 180 °C ~ 180 °F | 180°C ~ 180 degrees Fahrenheit
3 May ~ the 4th of May | 3 May ~ the 3rd of March | 1998 ~ 1989 | 3:30 ~ 3.13
7:45 ~ quarter past 7
8:00 a.m. ~ 8 p.m. | 2/3 ~ 23 | 2/3 ~ three halves | 1/3 ~ 3rd | £4.50 ~ $4.50 | $5 ~ £5 | 5% ~ 5
$5 million ~ 5 billion dollars | -5 ~ 5 | 11-16 ~ 11 to 60 | Henry VIII ~ Henry VII | C# ~ C++
Sintra ~ Santiago | 15 ~ 1 5
"""
IN_MANDARIN = """
這個問題很重要。 ~ 这个问题很重要 | 这个问题 ~ 這個問題 | 她在做作业 ~ 他再作作业
他说：“你好！” ~ 他说你好
2024年5月3日 ~ 二零二四年五月三日 | 五月份 ~ 5月份 | 增长了50% ~ 增长了百分之五十 | 2个人 ~ 两个人
约2/3的人 ~ 约三分之二的人 | 3:30开始 ~ 三点半开始 | 8:00上课 ~ 8点上课 | 重5kg ~ 重五公斤
气温-5℃ ~ 气温零下五度 | 只要¥4.50 ~ 只要四块五 | 有10500人 ~ 有一万零五百人 | 3万人 ~ 30000人
用Python写程序 ~ 用python写程序 | 我们开始 ~ 嗯，我们，那个，开始 | 百分之三点五 ~ 3.5%
"""  # noqa: RUF001


@pytest.mark.parametrize(("written", "said"), cases(SAID_AS))
def test_figures_and_short_forms_match_what_is_said_for_them(written, said):
    assert faults(f"we read {written} of the rest", f"we read {said} of the rest") == []


@pytest.mark.parametrize(("written", "said"), cases(NOT_SAID_AS))
def test_another_figure_or_unit_is_a_fault(written, said):
    assert faults(f"we read {written} today", f"we read {said} today")


@pytest.mark.parametrize(("written", "said"), cases(IN_MANDARIN))
def test_mandarin_is_kept_in_either_script_and_by_its_sound(written, said):
    read = compare(written, as_characters(heard(said)))
    assert {word.status for word in read} == {"kept"}
    assert "".join(word.written for word in read) == written


def test_a_long_list_of_figures_is_kept():
    hours = [hour % 12 + 1 for hour in range(60)]
    written = " and ".join(f"{hour}:00" for hour in hours)
    assert faults(written, " and ".join(f"{hour} o'clock" for hour in hours)) == []


def test_mandarin_is_compared_character_by_character_with_its_tones():
    read = compare("我想买一本书。", as_characters(heard("我卖一本书")))
    slips = [(word.status, word.written) for word in read if word.status != "kept"]
    assert (len(read), {written for _, written in slips}) == (6, {"想", "买"})


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(2, 10**9))
def test_a_number_in_words_is_what_another_library_reads_it_as(number):
    words = min(way for way in cardinals(number) if not way.startswith("a "))
    assert standard_english(words) == str(number)
    assert faults(f"say {number:,} now", f"say {words} now") == []
    assert faults(f"say {number + 1:,} now", f"say {words} now")


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("aIVXm0129 .,:-/$¥%°½²问", max_size=16))
def test_any_text_that_is_heard_as_written_is_kept(text):
    words = [word.written for word in compare(text, [])]
    assert faults(text, " ".join(words)) == []


def test_each_fault_is_named_and_placed_in_time():
    read = compare("The quick brown fox jumps over dogs", heard("the brawn fox fox jumps over"))
    assert [(word.status, word.written) for word in read if word.status != "kept"] == [
        ("skipped", "quick"),
        ("changed", "brown"),
        ("added", None),
        ("skipped", "dogs"),
    ]
    assert [(word.start, word.end) for word in read[:3]] == [(0, 0.5), (0.5, 0.5), (1, 1.5)]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(*[st.lists(st.sampled_from(VOCABULARY), max_size=12)] * 2)
def test_every_word_is_accounted_for_in_order(written, said):
    words = heard(" ".join(said))
    read = compare(" ".join(written), words)
    assert [word.written for word in read if word.status != "added"] == written
    assert [word.start for word in read] == sorted(word.start for word in read)
    assert all(any(r.heard and r.start <= w.start < r.end for r in read) for w in words)


def test_a_long_text_with_a_paragraph_left_out():
    rng = random.Random(0)
    written = ["".join(rng.choices("bdklmnst", k=7)) for _ in range(10_000)]
    read = compare(" ".join(written), heard(" ".join(written[:4000] + written[4300:])))
    assert Counter(word.status for word in read) == {"kept": 9700, "skipped": 300}


@pytest.mark.parametrize(
    ("language", "in_figures", "in_words"),
    [
        ("de", "Es kostet 35 Euro.", "Es kostet fünfunddreißig Euro."),
        ("de", "Im Jahr 1998 kam er.", "Im Jahr neunzehnhundertachtundneunzig kam er."),
        ("es", "Tiene 31 casas.", "Tiene treinta y una casas."),
        ("fr", "Il a 98 ans.", "Il a quatre-vingt-dix-huit ans."),
        ("ru", "Нет 2 книг.", "Нет двух книг."),
    ],
)
def test_whole_numbers_match_their_words_in_other_languages(language, in_figures, in_words):
    def is_kept(text, speech):
        words = [replace(word, language=language) for word in heard(speech)]
        return {word.status for word in compare(text, words)} == {"kept"}

    assert is_kept(in_figures, in_words)
    assert is_kept(in_words, in_figures)
    assert not is_kept(re.sub(r"\d+", "7", in_figures), in_words)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(OFFERED_LANGUAGES[1:]), st.integers(0, 10**15 - 1))
def test_each_offered_language_has_words_for_any_whole_number(language, number):
    ways = number_in(language, str(number))
    assert ways
    assert not ways & number_in(language, str(number + 1))
