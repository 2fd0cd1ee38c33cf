"""From a sheet of rated recordings to a scorer's folder, with its figures on unseen speakers."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

from grading.errors import BadInput
from grading.oral.corpus import hear_examples
from grading.oral.learning.agreement import Agreement
from grading.oral.learning.examples import Example, as_rated
from grading.oral.learning.ratings import Rating, read_ratings
from grading.oral.learning.validation import Method, cross_validate, learn, shipped_method
from grading.oral.weights import write_weights
from grading.runtime.output_folders import check_writable

CARD_FILE = "card.json"
SCORER_ROW = "CIES"
# Folds within folds need speakers on both sides of each.
MIN_SPEAKERS = 5
# The fit's memory grows with their square.
MAX_RECORDINGS = 10_000
LISTENING_SHARE = 0.9


@dataclass(frozen=True)
class Card:
    """`agreement` is by method and then by score, and each figure is on unseen speakers."""

    recordings: int
    speakers: int
    agreement: dict[str, dict[str, Agreement]]


def train_scorer(
    sheet: str | PathLike[str],
    out: str | PathLike[str],
    *,
    compare: bool = False,
    leave_out: Collection[str] = (),
    on_progress: Callable[[float], None] = lambda share: None,
    on_left_out: Callable[[Path, str], None] = lambda file, cause: None,
) -> Card:
    ratings = read_ratings(sheet, leave_out, on_left_out)
    if len(ratings) > MAX_RECORDINGS:
        cause = f"Training takes at most {MAX_RECORDINGS:,} recordings, and has {len(ratings):,}."
        raise BadInput(sheet, cause)
    _check_enough(sheet, ratings)
    methods = {SCORER_ROW: shipped_method} | (_rivals(sheet) if compare else {})
    check_writable(out)

    examples = []
    for example in hear_examples(ratings, compare, lambda r, cause: on_left_out(r.file, cause)):
        examples.append(example)
        on_progress(LISTENING_SHARE * len(as_rated(examples)) / len(ratings))
    _check_enough(sheet, [example.rating for example in as_rated(examples)])
    card = write_scorer(examples, methods, out)
    on_progress(1)
    return card


def write_scorer(
    examples: Sequence[Example], methods: dict[str, Method], out: str | PathLike[str]
) -> Card:
    card = Card(
        len(as_rated(examples)),
        len({example.rating.speaker for example in examples}),
        {name: cross_validate(examples, method) for name, method in methods.items()},
    )
    write_weights(learn(examples), out)
    Path(out, CARD_FILE).write_text(json.dumps(asdict(card), indent=1) + "\n", "utf-8")
    return card


def _check_enough(sheet: str | PathLike[str], ratings: Sequence[Rating]) -> None:
    speakers = len({rating.speaker for rating in ratings})
    if speakers < MIN_SPEAKERS:
        cause = f"Training needs {MIN_SPEAKERS} speakers who can be heard, and has {speakers}."
        raise BadInput(sheet, cause)
    for name in ratings[0].scores:
        if len({rating.scores[name] for rating in ratings}) == 1:
            raise BadInput(sheet, f"Every recording has the same {name}, which teaches nothing.")


def _rivals(sheet: str | PathLike[str]) -> dict[str, Method]:
    if not (find_spec("gensim") and find_spec("torchaudio")):
        raise BadInput(sheet, "The comparison needs CIES installed with its `oral` extra.")
    from grading.oral.comparison import RIVALS

    return RIVALS
