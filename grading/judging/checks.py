"""Each criterion held against the measures, in words that a student can act on."""

from dataclasses import asdict
from typing import NamedTuple

from grading import spans
from grading.assessment import Check, Measures, OralScores
from grading.criteria import LONG_PAUSE_SECONDS, Band, Criteria
from grading.features import Features
from grading.features.reliability import faulty_share, is_usable, possible_range
from grading.languages import join_words
from grading.messages import joined
from grading.registry import REGISTRY, foreign_measures
from grading.sentences import Template
from grading.speech.key_terms import TermFinder
from grading.speech.mishearing import is_unclear
from grading.units import clock

# A shorter loss of sound takes nothing from the length of a talk.
DEAD_SECONDS = 6.0
PUNCTUATION = ".,;:?!。，、；：？！"  # noqa: RUF001


class _Limits(NamedTuple):
    at_most: Template
    at_least: Template
    between: Template


ASKED = _Limits(Template.ASKED_AT_MOST, Template.ASKED_AT_LEAST, Template.ASKED_BETWEEN)
ADVISED = _Limits(Template.ADVISED_AT_MOST, Template.ADVISED_AT_LEAST, Template.ADVISED_BETWEEN)


def check_criteria(
    features: Features, measures: Measures, oral: OralScores, criteria: Criteria
) -> tuple[Check, ...]:
    bands = {name: band for name, band in criteria.bands.items() if not criteria.waives(name)}
    terms = () if "sound" in criteria.waived else criteria.key_terms
    checks = _check_bands(features, measures, oral, bands, ASKED)
    if not terms:
        return checks
    finder = TermFinder(features.words, features.language)
    return (*checks, *(_check_term(features, finder, term) for term in terms))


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
    if _shows_no_text(features):
        values["read_from_slides"] = 0.0
    for name in foreign_measures(features.language):
        # Nobody is held to the measures of a language that they did not speak.
        if values[name] is None:
            bands.pop(name, None)
    return tuple(_check_band(features, name, values[name], bands[name], limits) for name in bands)


def _shows_no_text(features: Features) -> bool:
    """Features from before slides were read cannot tell, and nor can a picture that is lost."""
    looked = "slides" in features.made_by and is_usable(features, "picture")
    return looked and not any(slide.text for slide in features.slides)


def _check_band(
    features: Features, name: str, value: float | None, band: Band, limits: _Limits
) -> Check:
    measure = REGISTRY[name]
    if value is None:
        return Check(name, None, band.low, band.high, None, measure.say("unmeasured"))
    value, written = measure.unit.rounded(value), measure.unit.written
    if band.low is None:
        asked = limits.at_most.fill(high=written(band.high or 0))
    elif band.high is None:
        asked = limits.at_least.fill(low=written(band.low))
    else:
        asked = limits.between.fill(low=written(band.low), high=written(band.high))
    finding = measure.say("finding", value=written(value), pause=f"{LONG_PAUSE_SECONDS:g}")

    def check(met: bool | None, closing: str = "") -> Check:
        return Check(name, value, band.low, band.high, met, joined(finding, asked, closing))

    dead = spans.total(spans.lasting(features.lost_in("sound"), DEAD_SECONDS))
    if name == "seconds" and value in band and value - dead < (band.low or 0):
        return check(None, Template.PARTLY_SILENT.fill())
    if value in band:
        return check(True)
    lowest, highest = possible_range(features, name, value)
    if highest >= (band.low or 0) and (band.high is None or lowest <= band.high):
        return check(None, Template.IN_DOUBT.fill())
    return check(False, measure.say("if_low" if value < (band.low or 0) else "if_high"))


def _check_term(features: Features, finder: TermFinder, term: str) -> Check:
    if not features.words:
        return Check("key_term", None, 1, None, None, Template.TERM_UNKNOWN.fill(term=term))
    if times := finder.times_said(term):
        return Check("key_term", times, 1, None, True, Template.TERM_SAID.fill(term=term))
    if words := finder.misheard_as(term):
        heard = join_words(word.word for word in words).strip(PUNCTUATION)
        message = Template.TERM_UNSURE.fill(term=term, time=clock(words[0].start), heard=heard)
        return Check("key_term", 0, 1, None, None, message, unsure=True)
    unheard = Template.TERM_NOT_HEARD.fill(term=term)
    if faulty_share(features, "sound"):
        return Check("key_term", 0, 1, None, None, joined(unheard, Template.IN_DOUBT.fill()))
    if is_unclear(features.words):
        message = Template.TERM_UNCLEAR.fill(term=term)
        return Check("key_term", 0, 1, None, None, message, unsure=True)
    return Check("key_term", 0, 1, None, False, joined(unheard, Template.COVER_IT.fill()))
