"""Stretches that went well. Each says what happens there, and nothing of the work as a whole."""

import re
from collections.abc import Iterator
from statistics import median

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cies_app.services.students.pointers.talk import Pointer, Talk, length_of, runs
from grading.criteria import LONG_PAUSE_SECONDS
from grading.languages import HAN
from grading.speech.wording import letters

SHORTEST_SECONDS = 8
# Of the talk's usual pace, either way.
STEADY_SHARE = 0.15
FACING_SHARE = 0.8
GOOD_SCORE = 7

# As in a transcript, each Chinese character is a word.
WORD = re.compile(rf"[{HAN}]|[^\s{HAN}]+")

STEADY_PACE = {
    "words_per_minute": gettext_lazy(
        "You hold a steady pace here, of about %(pace)d words a minute."
    ),
    "characters_per_minute": gettext_lazy(
        "You hold a steady pace here, of about %(pace)d characters a minute."
    ),
}
BEST_SCORED = {
    "expressiveness": gettext_lazy("Your voice varies most here, which brings out your point."),
    "rhythm": gettext_lazy("Your rhythm scores highest here."),
    "pronunciation": gettext_lazy("Your pronunciation scores highest here."),
}


def strengths_of(talk: Talk) -> Iterator[Pointer]:
    """The most telling first."""
    for find in (_reading, _flow, _facing, _pace, _key_term, _gestures, _best_scored):
        yield from find(talk)


def _reading(talk: Talk) -> Iterator[Pointer]:
    praised = set(talk.clear_words("text_read", talk.result.reading))
    kept = (w if w.status == "kept" and w in praised else None for w in talk.result.reading)
    clear = (run for run in runs(kept) if talk.is_clear("text_read", run[0].start, run[-1].end))
    run = max(clear, key=len, default=[])
    if length_of(run) >= SHORTEST_SECONDS:
        message = _("You read the text exactly as it is written for %(seconds)d seconds.")
        yield _lasting(talk, "text_read", run[0].start, run[-1].end, message)


def _flow(talk: Talk) -> Iterator[Pointer]:
    measure = "long_pauses_per_minute"
    if talk.result.measures.long_pauses_per_minute is None:
        return
    unbroken = (
        run
        for phrase in talk.phrases(measure, LONG_PAUSE_SECONDS)
        for run in runs(None if word.disfluency else word for word in phrase)
    )
    run = max(unbroken, key=length_of, default=[])
    if length_of(run) >= SHORTEST_SECONDS:
        message = _("You keep going for %(seconds)d seconds with no long pause.")
        yield _lasting(talk, measure, run[0].start, run[-1].end, message)


def _facing(talk: Talk) -> Iterator[Pointer]:
    run = talk.longest_run("facing_camera", lambda share: share >= FACING_SHARE)
    if run and run.end - run.start >= SHORTEST_SECONDS:
        message = _("You face the camera for %(seconds)d seconds, as you would face a listener.")
        yield _lasting(talk, "facing_camera", run.start, run.end, message)


def _pace(talk: Talk) -> Iterator[Pointer]:
    measure = talk.pace
    band, paces = talk.criteria.advised_pace(measure), [pace for pace in talk.lane(measure) if pace]
    if not paces:
        return
    usual = median(paces)
    run = talk.longest_run(measure, lambda p: p in band and abs(p / usual - 1) <= STEADY_SHARE)
    if run and run.end - run.start >= SHORTEST_SECONDS:
        message = str(STEADY_PACE[measure]) % {"pace": round(run.mean)}
        yield Pointer(measure, run.start, run.end, message)


def _key_term(talk: Talk) -> Iterator[Pointer]:
    terms = talk.key_terms(met=True)
    said = [letters(word.word) for word in talk.words] if terms else []
    for term in terms:
        wanted = [letters(part) for part in WORD.findall(term)]
        for index, word in enumerate(talk.words):
            if said[index : index + len(wanted)] == wanted:
                message = _("You bring in the key term “%(term)s” here.") % {"term": term}
                yield Pointer("key_term", word.start, word.end, message)
                return


def _gestures(talk: Talk) -> Iterator[Pointer]:
    if moment := talk.longest_moment("gesturing", "gesturing"):
        message = _("You use your hands here, which can help listeners to follow.")
        yield Pointer("gesturing", moment.start, moment.end, message)


def _best_scored(talk: Talk) -> Iterator[Pointer]:
    for measure, message in BEST_SCORED.items():
        if (windows := talk.windows(measure)) and (best := windows[-1]).mean >= GOOD_SCORE:
            yield Pointer(measure, best.start, best.end, str(message))


def _lasting(talk: Talk, measure: str, start: float, end: float, message: str) -> Pointer:
    return Pointer(measure, start, end, message % {"seconds": talk.length(start, end)})
