"""One record for each measure. Criteria, pages, forms, REST and the command all read these."""

from dataclasses import dataclass
from typing import Literal

from grading.languages import pace_measure
from grading.messages import Message, filled, translatable
from grading.units import Unit

Channel = Literal["picture", "sound"]
WORDINGS = ("finding", "unmeasured", "if_low", "if_high")


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """What a measure needs to be a criterion."""

    # The highest value that makes sense.
    maximum: float
    # From this far off the end of its band, in its own unit, the measure leaves no doubt.
    clear_margin: float
    # The start of a sentence, which the band's limits end.
    finding: str
    unmeasured: str
    if_low: str = ""
    if_high: str = ""


@dataclass(frozen=True, kw_only=True)
class Measure:
    name: str
    # To waive the channel waives the measure. Only the length has none.
    channel: Channel | None
    label: str
    unit: Unit = Unit.NUMBER
    # Shown on the form, beside the limits.
    hint: str = ""
    # The field of an assessment that holds it. Those in "oral" are for English only.
    kept_in: Literal["measures", "oral", "media"] = "measures"
    # A model judges delivery and knows nothing of one assignment's task, so this decides beside it.
    of_the_task: bool = False
    # The command's label and format, where they differ from the pages'.
    in_terminal: tuple[str, str] | None = None
    # The signals that a model could read in its place. To waive the measure removes them.
    proxies: tuple[str, ...]
    # The marks in a transcript that are hidden with it.
    marks: tuple[str, ...] = ()
    # A waiver of that measure covers this one too.
    waived_with: str | None = None
    # Without these it is only shown.
    bounds: Bounds | None = None

    def say(self, sentence: str, **values: object) -> Message:
        """One of `WORDINGS`, filled. It is empty if the record has no such sentence."""
        return filled(f"{self.name}.{sentence}", getattr(self.bounds, sentence), values)


_OUT_OF_TEN = translatable("0 to 10, in English only")
_LOOK = ("presenter_visible", "facing_camera", "eyes_on_script", "yaw", "pitch", "motion")
# The four oral scores come from one encoder, so each holds something of all the voice.
_ORAL = ("fluency", "rhythm", "pronunciation", "expressiveness")
_PAUSING = ("speech", "pause", "hesitation", "quiet_in_speech")
_TIMING = (*_ORAL, *_PAUSING, "words", "syllable_rate", "word_confidence")
_MELODY = (*_ORAL, "pitch_spread", "loudness_spread")

# In the order that pages show them.
_RECORDS = (
    Measure(
        name="seconds",
        channel=None,
        label=translatable("Length"),
        unit=Unit.CLOCK,
        hint=translatable("minutes, as 2.5 or 2:30"),
        kept_in="media",
        of_the_task=True,
        proxies=(),
        bounds=Bounds(
            maximum=86_400,
            clear_margin=10,
            finding=translatable("The recording lasts %(value)s"),
            unmeasured=translatable("The length could not be measured."),
            if_low=translatable("Develop your points further."),
            if_high=translatable("Keep to your main points."),
        ),
    ),
    Measure(
        name="words_per_minute",
        channel="sound",
        label=translatable("Words a minute"),
        unit=Unit.WHOLE,
        in_terminal=("Pace", "{:.0f} words a minute"),
        proxies=_TIMING,
        bounds=Bounds(
            maximum=600,
            clear_margin=20,
            finding=translatable("The pace is %(value)s words a minute"),
            unmeasured=translatable("The pace could not be measured."),
            if_low=translatable("Rehearse until the sentences follow one another."),
            if_high=translatable("Slow down, and breathe between sentences."),
        ),
    ),
    Measure(
        name="characters_per_minute",
        channel="sound",
        label=translatable("Characters a minute"),
        unit=Unit.WHOLE,
        hint=translatable("in Mandarin only"),
        in_terminal=("Pace in Mandarin", "{:.0f} characters a minute"),
        proxies=_TIMING,
        waived_with="words_per_minute",
        bounds=Bounds(
            maximum=900,
            clear_margin=30,
            finding=translatable("The pace in Mandarin is %(value)s characters a minute"),
            unmeasured=translatable("The pace in Mandarin could not be measured."),
            if_low=translatable("Rehearse until the sentences follow one another."),
            if_high=translatable("Slow down, and breathe between sentences."),
        ),
    ),
    Measure(
        name="long_pauses_per_minute",
        channel="sound",
        label=translatable("Long pauses a minute"),
        hint=translatable("of over 2 seconds"),
        in_terminal=("Long pauses", "{:g} a minute"),
        proxies=_TIMING,
        marks=("pause",),
        bounds=Bounds(
            maximum=30,
            clear_margin=2,
            finding=translatable(
                "Long pauses, of over %(pause)s seconds, come %(value)s times a minute"
            ),
            unmeasured=translatable("The pauses could not be measured."),
            if_low=translatable("Give listeners a moment between your points."),
            if_high=translatable("Cue cards can help you from one point to the next."),
        ),
    ),
    Measure(
        name="fillers_per_minute",
        channel="sound",
        label=translatable("Fillers a minute"),
        in_terminal=("Fillers", "{:g} a minute"),
        proxies=_TIMING,
        marks=("filler",),
        bounds=Bounds(
            maximum=100,
            clear_margin=2,
            finding=translatable("Fillers, such as “um”, come %(value)s times a minute"),
            unmeasured=translatable("The rate of fillers could not be measured."),
            if_high=translatable("Try a short silence in their place."),
        ),
    ),
    Measure(
        name="speech_share",
        channel="sound",
        label=translatable("Time speaking"),
        unit=Unit.PERCENT,
        hint=translatable("percent of the recording"),
        in_terminal=("Speech", "{:.0%} of the time"),
        proxies=_TIMING,
        bounds=Bounds(
            maximum=1,
            clear_margin=0.1,
            finding=translatable("There is speech in %(value)s of the time"),
            unmeasured=translatable("The share of speech could not be measured."),
            if_low=translatable("Shorten the silences, at the start and the end too."),
            if_high=translatable("Give listeners a moment between your points."),
        ),
    ),
    Measure(
        name="pitch_range_semitones",
        channel="sound",
        label=translatable("Pitch range in semitones"),
        in_terminal=("Pitch range", "{:g} semitones"),
        proxies=_MELODY,
        bounds=Bounds(
            maximum=48,
            clear_margin=2,
            finding=translatable("The pitch ranges over %(value)s semitones"),
            unmeasured=translatable("The pitch range could not be measured."),
            if_low=translatable("Let your voice rise and fall on the words that matter."),
            if_high=translatable("Keep your voice more level."),
        ),
    ),
    Measure(
        name="presenter_visible",
        channel="picture",
        label=translatable("Presenter visible"),
        unit=Unit.PERCENT,
        hint=translatable("percent of the recording"),
        in_terminal=("Presenter visible", "{:.0%} of the time"),
        proxies=(*_LOOK, "gesturing"),
        bounds=Bounds(
            maximum=1,
            clear_margin=0.1,
            finding=translatable("The presenter is in view %(value)s of the time"),
            unmeasured=translatable("The presenter's time in view could not be measured."),
            if_low=translatable("Keep your face in the picture."),
            if_high=translatable("Show your material for more of the time."),
        ),
    ),
    Measure(
        name="facing_camera",
        channel="picture",
        label=translatable("Facing the camera"),
        unit=Unit.PERCENT,
        hint=translatable("percent of the time in view"),
        in_terminal=("Facing the camera", "{:.0%} of the time in view"),
        proxies=_LOOK,
        bounds=Bounds(
            maximum=1,
            clear_margin=0.2,
            finding=translatable("The presenter faces the camera %(value)s of the time in view"),
            unmeasured=translatable("The time facing the camera could not be measured."),
            if_low=translatable("Put your notes beside the camera."),
        ),
    ),
    Measure(
        name="eyes_on_script",
        channel="picture",
        label=translatable("Eyes on a script or slides"),
        unit=Unit.PERCENT,
        in_terminal=("Eyes on a script", "{:.0%} of the time in view"),
        proxies=_LOOK,
    ),
    Measure(
        name="gesturing",
        channel="picture",
        label=translatable("Gesturing"),
        unit=Unit.PERCENT,
        in_terminal=("Gesturing", "{:.0%} of the time in view"),
        proxies=("motion", "gesturing"),
    ),
    Measure(
        name="fluency",
        channel="sound",
        label=translatable("Fluency"),
        hint=_OUT_OF_TEN,
        kept_in="oral",
        proxies=_TIMING,
        marks=("repeat", "restart"),
        bounds=Bounds(
            maximum=10,
            clear_margin=1.5,
            finding=translatable("Fluency is %(value)s of 10"),
            unmeasured=translatable("The fluency could not be measured."),
            if_low=translatable("Rehearse until whole sentences flow."),
        ),
    ),
    Measure(
        name="rhythm",
        channel="sound",
        label=translatable("Rhythm"),
        hint=_OUT_OF_TEN,
        kept_in="oral",
        proxies=_TIMING + _MELODY,
        bounds=Bounds(
            maximum=10,
            clear_margin=1.5,
            finding=translatable("Rhythm is %(value)s of 10"),
            unmeasured=translatable("The rhythm could not be measured."),
            if_low=translatable("Stress the key words, and link the others."),
        ),
    ),
    Measure(
        name="pronunciation",
        channel="sound",
        label=translatable("Pronunciation"),
        hint=_OUT_OF_TEN,
        kept_in="oral",
        proxies=(*_ORAL, "word_confidence"),
        bounds=Bounds(
            maximum=10,
            clear_margin=1.5,
            finding=translatable("Pronunciation is %(value)s of 10"),
            unmeasured=translatable("The pronunciation could not be measured."),
            if_low=translatable("Listen to a model of each hard word, and say it after."),
        ),
    ),
    Measure(
        name="expressiveness",
        channel="sound",
        label=translatable("Expressiveness"),
        hint=_OUT_OF_TEN,
        kept_in="oral",
        proxies=_MELODY,
        bounds=Bounds(
            maximum=10,
            clear_margin=1.5,
            finding=translatable("Expressiveness is %(value)s of 10"),
            unmeasured=translatable("The expressiveness could not be measured."),
            if_low=translatable("Vary your pitch, loudness and pace."),
        ),
    ),
    Measure(
        name="read_from_slides",
        channel="sound",
        label=translatable("Read from the slides"),
        unit=Unit.PERCENT,
        hint=translatable("percent of the speech, in talks with slides"),
        of_the_task=True,
        proxies=(),
        waived_with="picture",
        bounds=Bounds(
            maximum=1,
            clear_margin=0.15,
            finding=translatable("%(value)s of the speech is read word for word from the slides"),
            unmeasured=translatable("The share read from slides could not be measured."),
            if_high=translatable(
                "Put key words on the slides, and explain them in your own words."
            ),
        ),
    ),
    Measure(
        name="text_read",
        channel="sound",
        label=translatable("Text read as written"),
        unit=Unit.PERCENT,
        hint=translatable("percent of its words"),
        of_the_task=True,
        proxies=(),
        bounds=Bounds(
            maximum=1,
            clear_margin=0.1,
            finding=translatable("%(value)s of the text is read as written"),
            unmeasured=translatable("The share of the text read could not be measured."),
            if_low=translatable("Practise the words that are marked."),
        ),
    ),
)

REGISTRY = {measure.name: measure for measure in _RECORDS}
BOUNDS = {measure.name: measure.bounds for measure in _RECORDS if measure.bounds}
PICTURE_MEASURES = frozenset(each.name for each in _RECORDS if each.channel == "picture")
ENGLISH_MEASURES = frozenset(each.name for each in _RECORDS if each.kept_in == "oral")
PACES = ("words_per_minute", "characters_per_minute")
TASK_MEASURES = frozenset(each.name for each in _RECORDS if each.of_the_task) | {"key_term"}
MEASURE_OF_DISFLUENCY = {mark: measure.name for measure in _RECORDS for mark in measure.marks}


def foreign_measures(language: str) -> frozenset[str]:
    """Those that belong to other languages."""
    paces = frozenset(PACES) - {pace_measure(language)}
    return paces if language == "en" else paces | ENGLISH_MEASURES


def _inputs_behind(measure: Measure) -> tuple[str, ...]:
    """An embedding, which is named after its channel, holds all of the delivery in that channel."""
    if measure.channel is None or measure.of_the_task:
        return measure.proxies
    return (measure.channel, *measure.proxies)


# The measures that each input of a model could stand in for.
PROXY_FOR = {
    name: frozenset(each.name for each in _RECORDS if name in _inputs_behind(each))
    for measure in _RECORDS
    for name in _inputs_behind(measure)
}
