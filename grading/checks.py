"""Each criterion held against the measures, in words that a student can act on."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import NamedTuple

from grading import spans
from grading.assessment import Check, Measures, OralScores
from grading.criteria import LONG_PAUSE_SECONDS, Band, Criteria
from grading.features import Features
from grading.reliability import faulty_share, possible_range
from grading.sentences import Template, translatable
from grading.speech.key_terms import times_said
from grading.speech.wording import UNSPACED_LANGUAGES

# A shorter loss of sound takes nothing from the length of a talk.
DEAD_SECONDS = 6.0
COVER_IT = translatable("Cover it.")
IN_DOUBT = translatable("The quality of the recording may be the cause, so this can't be judged.")


def _number(value: float) -> str:
    return f"{value:g}"


def _percent(value: float) -> str:
    return f"{value * 100:.4g}%"


def clock(value: float) -> str:
    return "{}:{:02}".format(*divmod(round(value), 60))


@dataclass(frozen=True)
class _Wording:
    finding: Template
    if_unmeasured: str
    shown: Callable[[float], str]
    if_low: str = ""
    if_high: str = ""


class _Limits(NamedTuple):
    at_most: Template
    at_least: Template
    between: Template


ASKED = _Limits(Template.ASKED_AT_MOST, Template.ASKED_AT_LEAST, Template.ASKED_BETWEEN)
ADVISED = _Limits(Template.ADVISED_AT_MOST, Template.ADVISED_AT_LEAST, Template.ADVISED_BETWEEN)
WORDINGS = {
    "seconds": _Wording(
        Template.LENGTH,
        translatable("The length could not be measured."),
        clock,
        translatable("Develop your points further."),
        translatable("Keep to your main points."),
    ),
    "words_per_minute": _Wording(
        Template.PACE,
        translatable("The pace could not be measured."),
        _number,
        translatable("Rehearse until the sentences follow one another."),
        translatable("Slow down, and breathe between sentences."),
    ),
    "long_pauses_per_minute": _Wording(
        Template.PAUSES,
        translatable("The pauses could not be measured."),
        _number,
        translatable("Give listeners a moment between your points."),
        translatable("Cue cards can help you from one point to the next."),
    ),
    "fillers_per_minute": _Wording(
        Template.FILLERS,
        translatable("The rate of fillers could not be measured."),
        _number,
        if_high=translatable("Try a short silence in their place."),
    ),
    "fluency": _Wording(
        Template.FLUENCY,
        translatable("The fluency could not be measured."),
        _number,
        translatable("Rehearse until whole sentences flow."),
    ),
    "rhythm": _Wording(
        Template.RHYTHM,
        translatable("The rhythm could not be measured."),
        _number,
        translatable("Stress the key words, and link the others."),
    ),
    "pronunciation": _Wording(
        Template.PRONUNCIATION,
        translatable("The pronunciation could not be measured."),
        _number,
        translatable("Listen to a model of each hard word, and say it after."),
    ),
    "expressiveness": _Wording(
        Template.EXPRESSIVENESS,
        translatable("The expressiveness could not be measured."),
        _number,
        translatable("Vary your pitch, loudness and pace."),
    ),
    "text_read": _Wording(
        Template.TEXT_READ,
        translatable("The share of the text read could not be measured."),
        _percent,
        translatable("Practise the words that are marked."),
    ),
    "speech_share": _Wording(
        Template.SPEECH_SHARE,
        translatable("The share of speech could not be measured."),
        _percent,
        translatable("Shorten the silences, at the start and the end too."),
        translatable("Give listeners a moment between your points."),
    ),
    "pitch_range_semitones": _Wording(
        Template.PITCH_RANGE,
        translatable("The pitch range could not be measured."),
        _number,
        translatable("Let your voice rise and fall on the words that matter."),
        translatable("Keep your voice more level."),
    ),
    "presenter_visible": _Wording(
        Template.IN_VIEW,
        translatable("The presenter's time in view could not be measured."),
        _percent,
        translatable("Keep your face in the picture."),
        translatable("Show your material for more of the time."),
    ),
    "facing_camera": _Wording(
        Template.FACING,
        translatable("The time facing the camera could not be measured."),
        _percent,
        translatable("Put your notes beside the camera."),
    ),
}


def check_criteria(
    features: Features, measures: Measures, oral: OralScores, criteria: Criteria
) -> tuple[Check, ...]:
    bands = {name: band for name, band in criteria.bands.items() if not criteria.waives(name)}
    terms = () if "sound" in criteria.waived else criteria.key_terms
    checks = _check_bands(features, measures, oral, bands, ASKED)
    return (*checks, *(_check_term(features, term) for term in terms))


def check_advice(
    features: Features, measures: Measures, oral: OralScores, criteria: Criteria
) -> tuple[Check, ...]:
    bands = {name: band for name, band in criteria.advice.items() if not criteria.hides(name)}
    return _check_bands(features, measures, oral, bands, ADVISED)


def _check_bands(
    features: Features,
    measures: Measures,
    oral: OralScores,
    bands: dict[str, Band],
    limits: _Limits,
) -> tuple[Check, ...]:
    values = asdict(measures) | asdict(oral) | {"seconds": features.media.seconds}
    # As pages show them, so that a reason and the figure beside it agree.
    digits = {"seconds": 0, "words_per_minute": 0, **dict.fromkeys(asdict(oral), 1)}
    values |= {name: values[name] and round(values[name], n) for name, n in digits.items()}
    if features.language in UNSPACED_LANGUAGES:
        bands.pop("words_per_minute", None)
    return tuple(_check_band(features, name, values[name], bands[name], limits) for name in bands)


def _check_band(
    features: Features, name: str, value: float | None, band: Band, limits: _Limits
) -> Check:
    wording = WORDINGS[name]
    if value is None:
        return Check(name, None, band.low, band.high, None, wording.if_unmeasured)
    if band.low is None:
        asked = limits.at_most.fill(high=wording.shown(band.high or 0))
    elif band.high is None:
        asked = limits.at_least.fill(low=wording.shown(band.low))
    else:
        asked = limits.between.fill(low=wording.shown(band.low), high=wording.shown(band.high))
    finding = wording.finding.fill(value=wording.shown(value), pause=_number(LONG_PAUSE_SECONDS))
    message = f"{finding} {asked}"
    dead = spans.total(spans.lasting(features.lost_in("sound"), DEAD_SECONDS))
    if name == "seconds" and value in band and value - dead < (band.low or 0):
        silent = translatable("Part of that has no sound, so this can't be judged.")
        return Check(name, value, band.low, band.high, None, f"{message} {silent}")
    if value not in band:
        lowest, highest = possible_range(features, name, value)
        if highest >= (band.low or 0) and (band.high is None or lowest <= band.high):
            return Check(name, value, band.low, band.high, None, f"{message} {IN_DOUBT}")
        message += " " + (wording.if_low if value < (band.low or 0) else wording.if_high)
    return Check(name, value, band.low, band.high, value in band, message.strip())


def _check_term(features: Features, term: str) -> Check:
    if not features.words:
        return Check("key_term", None, 1, None, None, Template.TERM_UNKNOWN.fill(term=term))
    times = times_said(term, [word.word for word in features.words], features.language)
    if times:
        return Check("key_term", times, 1, None, True, Template.TERM_SAID.fill(term=term))
    unheard = Template.TERM_NOT_HEARD.fill(term=term)
    if faulty_share(features, "sound") or "sound" in features.marred:
        return Check("key_term", 0, 1, None, None, f"{unheard} {IN_DOUBT}")
    return Check("key_term", 0, 1, None, False, f"{unheard} {COVER_IT}")
