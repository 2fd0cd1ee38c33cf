"""Each criterion held against the measures, in words that a student can act on."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from grading import spans
from grading.assessment import Check, Measures, OralScores
from grading.criteria import LONG_PAUSE_SECONDS, Band, Criteria
from grading.features import Features
from grading.reliability import faulty_share, possible_range
from grading.speech.key_terms import times_said
from grading.speech.wording import UNSPACED_LANGUAGES

# A shorter loss of sound takes nothing from the length of a talk.
DEAD_SECONDS = 6.0
IN_DOUBT = "The quality of the recording may be the cause, so this can't be judged."


def _number(value: float) -> str:
    return f"{value:g}"


def _percent(value: float) -> str:
    return f"{value * 100:.4g}%"


def clock(value: float) -> str:
    return "{}:{:02}".format(*divmod(round(value), 60))


@dataclass(frozen=True)
class _Wording:
    subject: str
    finding: str
    shown: Callable[[float], str]
    if_low: str = ""
    if_high: str = ""


WORDINGS = {
    "seconds": _Wording(
        "length",
        "The recording lasts {}",
        clock,
        "Develop your points further.",
        "Keep to your main points.",
    ),
    "words_per_minute": _Wording(
        "pace",
        "The pace is {} words a minute",
        _number,
        "Rehearse until the sentences follow one another.",
        "Slow down, and breathe between sentences.",
    ),
    "long_pauses_per_minute": _Wording(
        "pauses",
        f"Long pauses, of over {LONG_PAUSE_SECONDS:g} seconds, come {{}} times a minute",
        _number,
        "Give listeners a moment between your points.",
        "Cue cards can help you from one point to the next.",
    ),
    "fillers_per_minute": _Wording(
        "rate of fillers",
        "Fillers, such as “um”, come {} times a minute",
        _number,
        if_high="Try a short silence in their place.",
    ),
    "fluency": _Wording(
        "fluency", "Fluency is {} of 10", _number, "Rehearse until whole sentences flow."
    ),
    "rhythm": _Wording(
        "rhythm", "Rhythm is {} of 10", _number, "Stress the key words, and link the others."
    ),
    "pronunciation": _Wording(
        "pronunciation",
        "Pronunciation is {} of 10",
        _number,
        "Listen to a model of each hard word, and say it after.",
    ),
    "expressiveness": _Wording(
        "expressiveness",
        "Expressiveness is {} of 10",
        _number,
        "Vary your pitch, loudness and pace.",
    ),
    "text_read": _Wording(
        "share of the text read",
        "{} of the text is read as written",
        _percent,
        "Practise the words that are marked.",
    ),
    "speech_share": _Wording(
        "share of speech",
        "There is speech in {} of the time",
        _percent,
        "Shorten the silences, at the start and the end too.",
        "Give listeners a moment between your points.",
    ),
    "pitch_range_semitones": _Wording(
        "pitch range",
        "The pitch ranges over {} semitones",
        _number,
        "Let your voice rise and fall on the words that matter.",
        "Keep your voice more level.",
    ),
    "presenter_visible": _Wording(
        "presenter's time in view",
        "The presenter is in view {} of the time",
        _percent,
        "Keep your face in the picture.",
        "Show your material for more of the time.",
    ),
    "facing_camera": _Wording(
        "time facing the camera",
        "The presenter faces the camera {} of the time in view",
        _percent,
        "Put your notes beside the camera.",
    ),
}


def check_criteria(
    features: Features, measures: Measures, oral: OralScores, criteria: Criteria
) -> tuple[Check, ...]:
    bands = {name: band for name, band in criteria.bands.items() if not criteria.waives(name)}
    terms = () if "sound" in criteria.waived else criteria.key_terms
    checks = _check_bands(features, measures, oral, bands, "asked")
    return (*checks, *(_check_term(features, term) for term in terms))


def check_advice(
    features: Features, measures: Measures, oral: OralScores, criteria: Criteria
) -> tuple[Check, ...]:
    bands = {name: band for name, band in criteria.advice.items() if not criteria.hides(name)}
    return _check_bands(features, measures, oral, bands, "advised")


def _check_bands(
    features: Features, measures: Measures, oral: OralScores, bands: dict[str, Band], verb: str
) -> tuple[Check, ...]:
    values = asdict(measures) | asdict(oral) | {"seconds": features.media.seconds}
    # As pages show them, so that a reason and the figure beside it agree.
    digits = {"seconds": 0, "words_per_minute": 0, **dict.fromkeys(asdict(oral), 1)}
    values |= {name: values[name] and round(values[name], n) for name, n in digits.items()}
    if features.language in UNSPACED_LANGUAGES:
        bands.pop("words_per_minute", None)
    return tuple(_check_band(features, name, values[name], bands[name], verb) for name in bands)


def _check_band(features: Features, name: str, value: float | None, band: Band, verb: str) -> Check:
    wording = WORDINGS[name]
    if value is None:
        message = f"The {wording.subject} could not be measured."
        return Check(name, None, band.low, band.high, None, message)
    if band.low is None:
        asked = f"at most {wording.shown(band.high or 0)}"
    elif band.high is None:
        asked = f"at least {wording.shown(band.low)}"
    else:
        asked = f"{wording.shown(band.low)} to {wording.shown(band.high)}"
    message = f"{wording.finding.format(wording.shown(value))} ({verb}: {asked})."
    dead = spans.total(spans.lasting(features.lost_in("sound"), DEAD_SECONDS))
    if name == "seconds" and value in band and value - dead < (band.low or 0):
        silent = "Part of that has no sound, so this can't be judged."
        return Check(name, value, band.low, band.high, None, f"{message} {silent}")
    if value not in band:
        lowest, highest = possible_range(features, name, value)
        if highest >= (band.low or 0) and (band.high is None or lowest <= band.high):
            return Check(name, value, band.low, band.high, None, f"{message} {IN_DOUBT}")
        message += " " + (wording.if_low if value < (band.low or 0) else wording.if_high)
    return Check(name, value, band.low, band.high, value in band, message.strip())


def _check_term(features: Features, term: str) -> Check:
    if not features.words:
        return Check("key_term", None, 1, None, None, f"“{term}” could not be listened for.")
    times = times_said(term, [word.word for word in features.words], features.language)
    if times:
        return Check("key_term", times, 1, None, True, f"The key term “{term}” is said.")
    if faulty_share(features, "sound") or "sound" in features.marred:
        message = f"The key term “{term}” was not heard. {IN_DOUBT}"
        return Check("key_term", 0, 1, None, None, message)
    return Check("key_term", 0, 1, None, False, f"The key term “{term}” was not heard. Cover it.")
