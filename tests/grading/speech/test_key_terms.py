from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import Criteria, judge
from grading.features import HeardWord
from grading.speech.chinese import as_characters
from grading.speech.key_terms import TermFinder
from tests.synthetic_features import features


def heard(text, language="en", confidence=0.95):
    words = [HeardWord(w, at, at + 1, confidence, language) for at, w in enumerate(text.split())]
    return as_characters(words) if language == "zh" else words


def status(term, text, language="en", confidence=0.95):
    finder = TermFinder(heard(text, language, confidence), language)
    return "said" if finder.times_said(term) else "unsure" if finder.misheard_as(term) else "not"


def cases(table):
    return [
        tuple(map(str.strip, case.split("=")))
        for line in table.strip().splitlines()
        for case in line.split("|")
    ]


INFLECTED = """
stop = it was stopping | stop = it stopped | program = we programmed it | program = by programming
hypothesis = two hypotheses | hypotheses = one hypothesis | analysis = our analyses | mouse = mice
criterion = the criteria | matrix = two matrices | leaf = green leaves | axis = both axes
child = the children's toys | run = she ran | buy = he bought it | study = she studied
nucleus = the nuclei | model = by modelling | analyse = we analyzed | tokenizer = two tokenizers
law of motion = Newton's laws of motion | Newton's law = the Newton law | CPU = two CPUs
"""
SPELT_OTHERWISE = """
C# = in C sharp, | C# = in C#. | C++ = in C plus plus | C sharp = in C# | C = written in C.
WHO = the WHO says | WHO = the W.H.O. says | WHO = the W H O says | US = the U.S. economy
U.S. = the US | IT = works in IT. | DNA = the dna | dna = the DNA | PHOTOSYNTHESIS = photosynthesis
COVID-19 = Covid 19 | CO2 = CO two | CO₂ = CO2 | H2O = H2O | 3D printing = three D printing
3D printing = 3-D printing | second law = the 2nd law | 2nd law = the second law | R&D = R and D
World War II = World War 2 | World War II = World War Two | World War Two = World War II
Henry VIII = Henry the Eighth | database = a data base | data set = two datasets | X-ray = x rays
Node.js = Node JS | .NET = dot net | E. coli = E. coli | Dr. King = Doctor King | PhD = a Ph.D.
A* search = A star search | β decay = beta decay | lambda = the λ
nonlinear = non-linear | overfitting = over fitting | TCP/IP = TCP IP | naïve Bayes = naive Bayes
"""
OTHER_WORDS = """
C# = in C++. | C++ = in C# | C = in C++. | C = in C sharp | C# = in C | F# = plan F
WHO = people who know | WHO = Who knows? | IT = It is | IT = its cost | US = let us look
notable = they are not able | therapist = the rapist | nowhere = we are now here
universe = the university | organ = the organization | general = a generation | new = the news
evening = even so | car = a caring nurse | Java = in JavaScript | AIDS = first aid | ion = a lion
potential energy = kinetic energy | stress concentration = the concentration | 15 = 1 5
type 1 diabetes = type 2 diabetes | World War II = World War I | 2.5 = 25 | .NET = the net
recurrent neural network = a convolutional neural network | IT department = the department
"""
SOUND_ALIKE = """
cell = they sell it | principle = the principal | mitochondria = the mitocondria | RAM = a ram
Bernoulli = by Bernouli | Kubernetes = on Cubernetis | insight = it is in sight | C# = see sharp
kinetic energy = it is kinetic. Energy is
"""


@pytest.mark.parametrize(("term", "text"), cases(INFLECTED) + cases(SPELT_OTHERWISE))
def test_a_term_is_said_in_any_inflection_or_spelling(term, text):
    assert status(term, text) == "said"


@pytest.mark.parametrize(("term", "text"), cases(OTHER_WORDS))
def test_another_word_is_not_the_term(term, text):
    assert status(term, text) == "not"


@pytest.mark.parametrize(("term", "text"), cases(SOUND_ALIKE))
def test_a_term_that_sounds_like_what_was_written_is_unsure(term, text):
    assert status(term, text) == "unsure"


def test_the_less_sure_the_recogniser_was_the_more_it_may_have_misheard():
    assert status("pendulum", "the pentagon swings", confidence=0.95) == "not"
    assert status("pendulum", "the pentagon swings", confidence=0.1) == "unsure"
    assert status("Fourier transform", "a Furrier transform", confidence=0.5) == "unsure"
    assert status("pendulum", "the weight swings", confidence=0.1) == "not"


@pytest.mark.parametrize(
    ("language", "term", "text", "expected"),
    [
        ("zh", "问题", "这个問題很重要", "said"),
        ("zh", "問題", "这个问题很重要", "said"),
        ("zh", "头发", "她的頭髮很长", "said"),
        ("zh", "着急", "他很著急", "said"),
        ("zh", "机器学习", "机器，嗯，学习", "said"),  # noqa: RUF001
        ("zh", "5G网络", "我们用5G网络", "said"),
        ("zh", "3个代表", "三个代表", "said"),
        ("zh", "transformer", "我们用Transformers来做", "said"),
        ("zh", "权利", "他们的权力很大", "unsure"),
        ("zh", "历史", "学习理事和科学", "unsure"),
        ("zh", "经济", "我们保护环境", "not"),
        ("zh", "深度学习", "我们用机器学习", "not"),
        ("de", "Haus", "in den Häusern", "said"),
        ("es", "célula", "las células viven", "said"),
        ("fr", "cheval", "les chevaux", "said"),
        ("fr", "énergie", "de l'énergie", "said"),
        ("ru", "книга", "много книг", "said"),
        ("hi", "पानी", "यह पानी है", "said"),
    ],
)
def test_other_languages(language, term, text, expected):
    assert status(term, text, language) == expected


@pytest.mark.parametrize(("every", "met"), [(4, None), (10, False)])
def test_where_many_words_are_guessed_no_term_is_sure_to_be_missing(every, met):
    talk = features()
    words = (replace(w, confidence=0.9 if at % every else 0.3) for at, w in enumerate(talk.words))
    (check,) = judge(replace(talk, words=tuple(words)), Criteria({}, ("photosynthesis",))).checks
    assert (check.met, check.unsure) == (met, met is None)


def test_an_unsure_term_fails_nobody_and_asks_the_teacher_to_listen():
    talk = features(text="plants sell their walls")
    assessment = judge(talk, Criteria(key_terms=("plant", "cell")))
    check = assessment.checks[-1]
    assert (check.met, check.unsure) == (None, True)
    assert "at 0:00, where “sell” was heard" in check.message
    assert (assessment.verdict, assessment.look_closely) == ("qualified", ("doubtful",))
    assert judge(talk, Criteria(key_terms=("cell", "gravity"))).verdict == "unqualified"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("abCDIVX019 .-+#/&%$'问題é", max_size=12))
def test_a_term_is_found_in_a_transcript_that_holds_it(term):
    found = status(term, f"we say {term} today")
    assert found == "said" or not any(map(str.isalnum, term))


@pytest.mark.parametrize(
    ("language", "in_words", "in_figures", "another"),
    [
        ("zh", "二十四节气", "24节气", "25节气"),
        ("zh", "三个代表", "3个代表", "13个代表"),
        ("de", "drei Säulen", "3 Säulen", "4 Säulen"),
        ("es", "treinta y un días", "31 días", "30 días"),
    ],
)
def test_a_number_counts_in_words_or_figures_in_any_language(
    language, in_words, in_figures, another
):
    assert (
        status(in_words, in_figures, language) == status(in_figures, in_words, language) == "said"
    )
    assert status(in_words, another, language) != "said"


def test_an_accent_in_a_term_does_not_hide_a_mishearing():
    assert status("naïve Bayes", "a naive bays classifier") == "unsure"
