"""Which channel, and which stretches, moved the model's verdict, and which way."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from grading.assessment import Assessment

CHANNELS = {"picture": _("Picture"), "sound": _("Sound"), "content": _("Content")}
# In log-odds. Bars are drawn against at least this, so that a slight effect looks slight.
MIN_FULL_EFFECT = 1.0


@dataclass(frozen=True)
class Pull:
    """A bar from the middle of a track that runs from -1 to 1."""

    channel: str
    towards_qualified: bool
    reach: str
    start: float | None = None
    end: float | None = None


def explanation_of(result: Assessment) -> dict[str, list[Pull]]:
    effects, stretches = result.channel_effects, result.influences
    sizes = [*effects.values(), *(each.effect for each in stretches)]
    full = max([MIN_FULL_EFFECT, *map(abs, sizes)])

    def pull(channel: str, effect: float, **span: float) -> Pull:
        return Pull(str(CHANNELS.get(channel, channel)), effect > 0, f"{effect / full:.3f}", **span)

    return {
        "channel_pulls": [pull(*each) for each in effects.items() if each[1]],
        "stretch_pulls": [pull(**vars(each)) for each in stretches if each.effect],
    }
