"""Says what pulled a model's score down, in terms of what can be observed."""

import numpy as np

from grading.criteria import Criteria
from grading.network.digest import Digest
from grading.network.head import Head
from grading.sentences import translatable

MOST_SHORTFALLS = 3
LEAST_LOGIT_GAIN = 0.25

OPENING = translatable("Compared with the graded work:")
_AWAY = translatable(
    "the presenter faces the camera less. Try putting your notes beside the camera."
)
_HALTING = translatable("the speech halts more often. Rehearse until whole sentences flow.")
_UNCLEAR = translatable("fewer words are easy to make out. Take care over word endings.")
_SLOW = translatable("the pace is slower. Rehearse until the sentences follow one another.")
_FAST = translatable("the pace is faster. Slow down, and breathe between sentences.")
_PAUSES = translatable(
    "more of the time is silent. Cue cards can help you from one point to the next."
)
_BREATHLESS = translatable("there are fewer pauses. Give listeners a moment between your points.")

# For each input, the sentence when it is too low and when it is too high.
SENTENCES: dict[str, tuple[str, str]] = {
    "facing_camera": (_AWAY, ""),
    "yaw": ("", _AWAY),
    "eyes_on_script": ("", _AWAY),
    "presenter_visible": (
        translatable("the presenter is in view less. Keep your face in the picture."),
        "",
    ),
    "gesturing": (
        translatable("there are fewer gestures. Let your hands mark the main points."),
        "",
    ),
    "motion": ("", translatable("the presenter moves about more. Try a steadier stance.")),
    "speech": (_PAUSES, _BREATHLESS),
    "pause": (_BREATHLESS, _PAUSES),
    "hesitation": ("", _HALTING),
    "quiet_in_speech": ("", _HALTING),
    "fluency": (_HALTING, ""),
    "rhythm": (
        translatable("the rhythm is less natural. Stress the key words, and link the others."),
        "",
    ),
    "pronunciation": (_UNCLEAR, ""),
    "expressiveness": (
        translatable("the voice varies less. Change your pitch, loudness and pace."),
        "",
    ),
    "words": (_SLOW, _FAST),
    "syllable_rate": (_SLOW, _FAST),
    "word_confidence": (_UNCLEAR, ""),
    "pitch_spread": (
        translatable("the pitch varies less. Let it rise and fall on the words that matter."),
        "",
    ),
    "loudness_spread": (
        translatable("the loudness varies less. Stress the words that matter."),
        "",
    ),
}
# With one of these measures off, nothing is said of the input.
SPOKEN_OF = {
    "yaw": ("facing_camera",),
    "eyes_on_script": ("eyes_on_script", "facing_camera"),
    "motion": ("gesturing",),
    **dict.fromkeys(("speech", "pause"), ("speech_share", "long_pauses_per_minute")),
    **dict.fromkeys(("hesitation", "quiet_in_speech"), ("fluency",)),
    **dict.fromkeys(("words", "syllable_rate"), ("words_per_minute",)),
    "word_confidence": ("pronunciation",),
    "pitch_spread": ("pitch_range_semitones",),
    "loudness_spread": ("expressiveness",),
}


def find_shortfalls(
    head: Head, segments: np.ndarray, digest: Digest, criteria: Criteria
) -> tuple[str, ...]:
    """The sentences whose inputs, set to the course's mean, would raise the score most."""
    columns, removed = digest.columns.reduced, digest.removed
    inputs: dict[str, list[str]] = {}
    for name, mean in zip(columns.names, segments.mean((0, 1)), strict=True):
        hidden = name in removed or any(map(criteria.hides, SPOKEN_OF.get(name, (name,))))
        if not hidden and (sentence := SENTENCES.get(name, ("", ""))[int(mean > 0)]):
            inputs.setdefault(sentence, []).append(name)
    logit = head.logits(segments).mean()
    gains = {
        sentence: head.logits(segments * ~columns.among(names)).mean() - logit
        for sentence, names in inputs.items()
    }
    ranked = sorted(gains, key=lambda sentence: -gains[sentence])[:MOST_SHORTFALLS]
    return tuple(
        f"{OPENING} {sentence}" for sentence in ranked if gains[sentence] >= LEAST_LOGIT_GAIN
    )
