"""What is found of a talk's content. Times are seconds, and `None` for a text without any."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["covered", "contradicted", "missing", "unsure"]
# Raise it with new weights or another choice of passages, so that stored findings are made again.
JUDGE_VERSION = 4
# Points and misconceptions together.
MAX_POINTS = 60
MAX_POINT_CHARACTERS = 2000


@dataclass(frozen=True)
class Passage:
    """Neighbouring sentences of the speech or of one slide, held against one point."""

    quote: str
    start: float | None = None
    end: float | None = None
    on_slide: bool = False
    # The transcript is too poor here to go by.
    unclear: bool = False
    # The judge's probabilities, before any ticks. `None` until it has read the passage.
    covered: float | None = None
    contradicted: float | None = None
    # What ticks compare passages by. See `grading.content.likeness`.
    vector: str = ""
    # The language model whose word counted. Empty for the default model.
    judge: str = ""


@dataclass(frozen=True)
class Finding:
    """Whether one point is made, and its best passage. A covered misconception was said."""

    point: str
    status: Status
    # That it is covered. `None` if there was nothing to read.
    probability: float | None
    start: float | None = None
    end: float | None = None
    quote: str = ""
    on_slide: bool = False
    # The best passage and then the runners-up.
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True)
class Tick:
    """What a teacher said of one passage. `missing` means that it does not make the point."""

    passage: Passage
    status: Literal["covered", "contradicted", "missing"]


@dataclass(frozen=True)
class TopicMatch:
    status: Literal["on_topic", "off_topic", "unsure"]
    # A cosine. `None` if the title or the talk says too little to be compared.
    similarity: float | None = None
