"""Things to try. Each names what happens in one stretch, and none says that a mark was missed."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cies_app.services.students.pointers.talk import Pointer, Spoken, Talk, length_of
from grading.assessment import MomentKind, measures_behind

CLUSTER_SECONDS = 15
SMALLEST_CLUSTER = 2
CLOSE_SECONDS = 10
# A smaller gap between a talk's best and worst stretch is the scorer's noise.
SCORE_GAP = 1
PACE_GAP_SHARE = 0.2
BREATH_SECONDS = 0.5
BREATHLESS_SECONDS = 20

FOR_MOMENT: dict[MomentKind, Any] = {
    "long_pause": gettext_lazy(
        "You pause for %(seconds)d seconds. Rehearse the way into what comes next."
    ),
    "fast": gettext_lazy("You speak quickly here. Slow down, and breathe between sentences."),
    "slow": gettext_lazy("You speak slowly here. Rehearse this part until it flows."),
    "out_of_view": gettext_lazy(
        "You are out of view for %(seconds)d seconds. Check the framing before you start."
    ),
    "eyes_on_script": gettext_lazy(
        "You look down or to the side for %(seconds)d seconds. "
        "If you use notes, try putting them beside the camera."
    ),
    "turned_away": gettext_lazy(
        "Your head is turned away for %(seconds)d seconds. Try facing the camera."
    ),
}
WORST_SCORED = {
    "expressiveness": gettext_lazy(
        "Your voice varies least here. Choose one word in each sentence, and lift it."
    ),
    "rhythm": gettext_lazy(
        "Your rhythm scores lowest here. Stress the key words, and link the others."
    ),
    "pronunciation": gettext_lazy(
        "Your pronunciation scores lowest here. Listen to each hard word in a dictionary, "
        "and say it after."
    ),
    "fluency": gettext_lazy("Your fluency scores lowest here. Say this part aloud a few times."),
}


def next_steps_of(talk: Talk) -> Iterator[Pointer]:
    """The most telling first. The last few are for a talk in which little stands out."""
    for find in (_length, _key_term, _reading, _moments, _slips, _worst_scored, _pace, _breath):
        yield from find(talk)


def _length(talk: Talk) -> Iterator[Pointer]:
    if not (check := talk.missed("seconds")):
        return
    if check.high is not None and check.high < talk.seconds:
        message = _("The time that was set runs out here. Try keeping to your main points.")
        yield Pointer("seconds", check.high, talk.seconds, message)
    else:
        yield _at_the_close(
            talk, "seconds", _("You end with time to spare. Try adding an example.")
        )


def _key_term(talk: Talk) -> Iterator[Pointer]:
    for term in talk.key_terms(met=False)[:1]:
        message = _("By the end, “%(term)s” has not been heard. Find a place to explain it.")
        yield _at_the_close(talk, "key_term", message % {"term": term})


def _at_the_close(talk: Talk, measure: str, message: str) -> Pointer:
    return Pointer(measure, max(0, talk.seconds - CLOSE_SECONDS), talk.seconds, message)


def _reading(talk: Talk) -> Iterator[Pointer]:
    slips = (word for word in talk.result.reading if word.status in ("skipped", "changed"))
    if cluster := _densest(talk, "text_read", slips):
        message = _("“%(word)s” was not heard as it is written. Read this line again, slowly.")
        yield _over("text_read", cluster, message % {"word": cluster[0].written})


def _moments(talk: Talk) -> Iterator[Pointer]:
    for kind, message in FOR_MOMENT.items():
        measure = measures_behind(kind, talk.result.language)[0]
        if moment := talk.longest_moment(kind, measure):
            start, end = moment.start, moment.end
            yield Pointer(measure, start, end, str(message) % {"seconds": talk.length(start, end)})


def _slips(talk: Talk) -> Iterator[Pointer]:
    fillers = _("Fillers, such as “um”, come close together here. Try a short silence instead.")
    restarts = _("You repeat or restart words here. Shorter sentences are easier to finish.")
    for measure, kinds, message in (
        ("fillers_per_minute", ("filler",), fillers),
        ("fluency", ("repeat", "restart"), restarts),
    ):
        marked = (word for word in talk.words if word.disfluency in kinds)
        if len(cluster := _densest(talk, measure, marked)) >= SMALLEST_CLUSTER:
            yield _over(measure, cluster, message)


def _densest(talk: Talk, measure: str, marked: Iterable[Spoken]) -> list[Spoken]:
    words = talk.clear_words(measure, marked)
    starts = [word.start for word in words]
    clusters = (
        words[first : bisect_right(starts, start + CLUSTER_SECONDS)]
        for first, start in enumerate(starts)
    )
    clear = (each for each in clusters if talk.is_clear(measure, each[0].start, each[-1].end))
    return max(clear, key=len, default=[])


def _worst_scored(talk: Talk) -> Iterator[Pointer]:
    for measure, message in WORST_SCORED.items():
        if windows := talk.windows(measure):
            worst, check = windows[0], talk.missed(measure)
            too_low = check and (check.value or 0) < (check.low or 0)
            if too_low or (not check and windows[-1].mean - worst.mean >= SCORE_GAP):
                yield Pointer(measure, worst.start, worst.end, str(message))


def _pace(talk: Talk) -> Iterator[Pointer]:
    measure = talk.pace
    if not (windows := talk.windows(measure)):
        return
    slowest, fastest, check = windows[0], windows[-1], talk.missed(measure)
    if check and (check.value or 0) < (check.low or 0):
        message = _("Your pace is lowest here. Rehearse this part until it flows.")
        yield Pointer(measure, slowest.start, slowest.end, message)
    elif check or fastest.mean > windows[len(windows) // 2].mean * (1 + PACE_GAP_SHARE):
        message = _("Your pace is highest here. Give each point time to land.")
        yield Pointer(measure, fastest.start, fastest.end, message)


def _breath(talk: Talk) -> Iterator[Pointer]:
    measure = "long_pauses_per_minute"
    if talk.result.measures.long_pauses_per_minute is None or talk.missed(measure):
        return
    phrase = max(talk.phrases(measure, BREATH_SECONDS), key=length_of, default=[])
    if length_of(phrase) >= BREATHLESS_SECONDS:
        message = _("You hardly stop for %(seconds)d seconds. Try a short break after a key point.")
        seconds = talk.length(phrase[0].start, phrase[-1].end)
        yield _over(measure, phrase, message % {"seconds": seconds})


def _over(measure: str, words: list[Spoken], message: str) -> Pointer:
    return Pointer(measure, words[0].start, words[-1].end, message)
