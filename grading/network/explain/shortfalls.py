"""Says what pulled a model's score down, in terms of what can be observed."""

import numpy as np

from grading.criteria import Criteria
from grading.messages import joined
from grading.network.digest import Digest
from grading.network.head import Head
from grading.sentences import Template

MAX_SHORTFALLS = 3
MIN_LOGIT_GAIN = 0.25

# For each input, the sentence when it is too low and when it is too high.
SENTENCES: dict[str, tuple[Template | None, Template | None]] = {
    "facing_camera": (Template.FACES_LESS, None),
    **dict.fromkeys(("yaw", "eyes_on_script"), (None, Template.FACES_LESS)),
    "presenter_visible": (Template.IN_VIEW_LESS, None),
    "gesturing": (Template.FEWER_GESTURES, None),
    "motion": (None, Template.MOVES_MORE),
    "speech": (Template.MORE_SILENCE, Template.FEWER_PAUSES),
    "pause": (Template.FEWER_PAUSES, Template.MORE_SILENCE),
    **dict.fromkeys(("hesitation", "quiet_in_speech"), (None, Template.HALTS_MORE)),
    "fluency": (Template.HALTS_MORE, None),
    "rhythm": (Template.LESS_RHYTHM, None),
    **dict.fromkeys(("pronunciation", "word_confidence"), (Template.LESS_CLEAR, None)),
    "expressiveness": (Template.VOICE_VARIES_LESS, None),
    **dict.fromkeys(("words", "syllable_rate"), (Template.SLOWER, Template.FASTER)),
    "pitch_spread": (Template.PITCH_VARIES_LESS, None),
    "loudness_spread": (Template.LOUDNESS_VARIES_LESS, None),
    "points_made": (Template.SAYS_LESS, None),
    **dict.fromkeys(("points_contradicted", "misconceptions_said"), (None, Template.SAYS_LESS)),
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
    head: Head, segments: np.ndarray, digest: Digest, criteria: Criteria, from_wording: float
) -> tuple[str, ...]:
    """The sentences whose inputs, set to the course's mean, would raise the score most."""
    columns, removed = digest.columns.reduced, digest.removed
    inputs: dict[Template, list[str]] = {}
    for name, mean in zip(columns.names, segments.mean((0, 1)), strict=True):
        hidden = name in removed or any(map(criteria.hides, SPOKEN_OF.get(name, (name,))))
        if not hidden and (sentence := SENTENCES.get(name, (None, None))[int(mean > 0)]):
            inputs.setdefault(sentence, []).append(name)
    logit = head.logits(segments).mean()
    gains = {
        sentence: head.logits(segments * ~columns.among(names)).mean() - logit
        for sentence, names in inputs.items()
    }
    gains[Template.SAYS_LESS] = gains.get(Template.SAYS_LESS, 0) - from_wording
    ranked = sorted(gains, key=lambda sentence: -gains[sentence])[:MAX_SHORTFALLS]
    return tuple(
        joined(Template.COMPARED.fill(), sentence.fill())
        for sentence in ranked
        if gains[sentence] >= MIN_LOGIT_GAIN
    )
