"""Lets a caller translate what the engine says, which is English text wherever it is stored.

A message is one or more parts with a space between them. A fixed part is marked `translatable`
where it is written. A part with blanks is a `Template`, so that it can be told again once filled.
"""

import re
from enum import StrEnum
from functools import cached_property

BLANK = re.compile(r"%\\\((\w+)\\\)s")  # as re.escape leaves it
FIGURE = r"\d[\d.:e+%-]*"
# These hold someone's own words. Any other blank holds a figure.
TEXT_BLANKS = {"term", "name", "names", "other", "separator", "cause"}


def translatable(text: str) -> str:
    """Only marks the text for the catalogues."""
    return text


class Template(StrEnum):
    LENGTH = translatable("The recording lasts %(value)s")
    PACE = translatable("The pace is %(value)s words a minute")
    PAUSES = translatable("Long pauses, of over %(pause)s seconds, come %(value)s times a minute")
    FILLERS = translatable("Fillers, such as “um”, come %(value)s times a minute")
    FLUENCY = translatable("Fluency is %(value)s of 10")
    RHYTHM = translatable("Rhythm is %(value)s of 10")
    PRONUNCIATION = translatable("Pronunciation is %(value)s of 10")
    EXPRESSIVENESS = translatable("Expressiveness is %(value)s of 10")
    TEXT_READ = translatable("%(value)s of the text is read as written")
    SPEECH_SHARE = translatable("There is speech in %(value)s of the time")
    PITCH_RANGE = translatable("The pitch ranges over %(value)s semitones")
    IN_VIEW = translatable("The presenter is in view %(value)s of the time")
    FACING = translatable("The presenter faces the camera %(value)s of the time in view")

    ASKED_AT_MOST = translatable("(asked: at most %(high)s).")
    ASKED_AT_LEAST = translatable("(asked: at least %(low)s).")
    ASKED_BETWEEN = translatable("(asked: %(low)s to %(high)s).")
    ADVISED_AT_MOST = translatable("(advised: at most %(high)s).")
    ADVISED_AT_LEAST = translatable("(advised: at least %(low)s).")
    ADVISED_BETWEEN = translatable("(advised: %(low)s to %(high)s).")

    TERM_SAID = translatable("The key term “%(term)s” is said.")
    TERM_NOT_HEARD = translatable("The key term “%(term)s” was not heard.")
    TERM_UNKNOWN = translatable("“%(term)s” could not be listened for.")

    LONG_PAUSE = translatable("You pause for %(seconds)s seconds.")
    OUT_OF_VIEW = translatable("You are out of view for %(seconds)s seconds.")
    TURNED_AWAY = translatable("Your head is turned away for %(seconds)s seconds.")
    EYES_ON_SCRIPT = translatable("You look down or to the side for %(seconds)s seconds.")

    TOO_SHORT = translatable("The recording is under %(seconds)s seconds long.")
    OVER_SECONDS = translatable("This recording is longer than the limit of %(limit)s seconds.")
    OVER_MINUTES = translatable("This recording is longer than the limit of %(limit)s minutes.")
    OVER_MEGABYTES = translatable("This file is larger than the limit of %(limit)s MB.")
    OVER_GIGABYTES = translatable("This file is larger than the limit of %(limit)s GB.")
    OVER_PIXELS = translatable(
        "This video's picture, %(width)s by %(height)s, is larger than the limit of "
        "%(limit)s megapixels."
    )

    TABLE_TOO_LARGE = translatable("The table is over the limit of %(limit)s MB.")
    NOT_CSV = translatable("This is not a table in CSV form (%(cause)s).")
    TOO_MANY_CELLS = translatable(
        "Row %(row)s has more cells than the header. Quote any with “%(separator)s”."
    )
    NO_HEADER = translatable("No header row has the column %(names)s.")
    NEARLY_A_HEADER = translatable("Row %(row)s names the others.")
    TWO_TABS = translatable(
        "The tabs %(name)s and %(other)s both have these columns. Keep one of them."
    )
    TWO_COLUMNS = translatable("Row %(row)s has two columns named %(name)s.")

    def fill(self, **blanks: object) -> str:
        return self.value % blanks

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Matches this part, filled, with a group for each blank."""

        def group(blank: re.Match[str]) -> str:
            return f"(?P<{blank[1]}>{'.+?' if blank[1] in TEXT_BLANKS else FIGURE})"

        return re.compile(BLANK.sub(group, re.escape(self.value)) + r"(?= |\Z)", re.DOTALL)
