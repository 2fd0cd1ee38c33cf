"""Says what pulled a model's score down, in terms of what can be observed."""

from collections.abc import Sequence

import torch

from grading.network.head import Head

MOST_SHORTFALLS = 3
LEAST_LOGIT_GAIN = 0.25

_AWAY = "The presenter faces the camera less. Try putting your notes beside the camera."
_HALTING = "The speech halts more often. Rehearse until whole sentences flow."
_UNCLEAR = "Fewer words are easy to make out. Take care over word endings."
_SLOW = "The pace is slower. Rehearse until the sentences follow one another."
_FAST = "The pace is faster. Slow down, and breathe between sentences."
_PAUSES = "More of the time is silent. Cue cards can help you from one point to the next."
_BREATHLESS = "There are fewer pauses. Give listeners a moment between your points."

# For each input, the sentence when it is too low and when it is too high.
SENTENCES: dict[str, tuple[str, str]] = {
    "facing_camera": (_AWAY, ""),
    "yaw": ("", _AWAY),
    "eyes_on_script": ("", _AWAY),
    "presenter_visible": ("The presenter is in view less. Keep your face in the picture.", ""),
    "gesturing": ("There are fewer gestures. Let your hands mark the main points.", ""),
    "motion": ("", "The presenter moves about more. Try a steadier stance."),
    "speech": (_PAUSES, _BREATHLESS),
    "pause": (_BREATHLESS, _PAUSES),
    "hesitation": ("", _HALTING),
    "quiet_in_speech": ("", _HALTING),
    "fluency": (_HALTING, ""),
    "rhythm": ("The rhythm is less natural. Stress the key words, and link the others.", ""),
    "pronunciation": (_UNCLEAR, ""),
    "expressiveness": ("The voice varies less. Change your pitch, loudness and pace.", ""),
    "words": (_SLOW, _FAST),
    "syllable_rate": (_SLOW, _FAST),
    "word_confidence": (_UNCLEAR, ""),
    "pitch_spread": ("The pitch varies less. Let it rise and fall on the words that matter.", ""),
    "loudness_spread": ("The loudness varies less. Stress the words that matter.", ""),
}


def find_shortfalls(head: Head, names: Sequence[str], segments: torch.Tensor) -> tuple[str, ...]:
    """The sentences whose inputs, set to the course's mean, would raise the score most."""
    columns: dict[str, list[int]] = {}
    for column, (name, mean) in enumerate(zip(names, segments.nanmean((0, 1)), strict=True)):
        if sentence := SENTENCES.get(name, ("", ""))[int(mean > 0)]:
            columns.setdefault(sentence, []).append(column)
    logit = head(segments).mean()
    gains = {
        sentence: float(head(segments.index_fill(2, torch.tensor(which), 0)).mean() - logit)
        for sentence, which in columns.items()
    }
    ranked = sorted(gains, key=lambda sentence: -gains[sentence])[:MOST_SHORTFALLS]
    return tuple(
        f"Compared with the graded work: {sentence[0].lower()}{sentence[1:]}"
        for sentence in ranked
        if gains[sentence] >= LEAST_LOGIT_GAIN
    )
