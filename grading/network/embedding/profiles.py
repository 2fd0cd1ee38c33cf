"""How densely a recording is sampled, and in what arithmetic."""

from dataclasses import dataclass

from grading.vision.signals import LOOKS_PER_SECOND


@dataclass(frozen=True)
class Profile:
    name: str
    looks_per_second: float
    crops_per_second: float
    spectrogram_size: tuple[int, int]  # height, width
    int8: bool


DEFAULT = Profile("default", LOOKS_PER_SECOND, 1, (96, 96), int8=True)
# The published method: every third frame of 30 a second.
REFERENCE = Profile("reference", 10, 10, (288, 432), int8=False)
PROFILES = {profile.name: profile for profile in (DEFAULT, REFERENCE)}


def named_profile(name: str) -> Profile:
    if name not in PROFILES:
        raise ValueError(f"{name!r} is not one of the profiles: {', '.join(PROFILES)}")
    return PROFILES[name]
