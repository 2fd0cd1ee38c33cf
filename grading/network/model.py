"""A trained model: what it predicts, and its one file."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from grading.assessment import Influence, ProposedLevel, SegmentScore
from grading.criteria import Criteria
from grading.errors import BadInput
from grading.features import Features
from grading.features.provenance import MadeBy
from grading.network.card import CARD_KEY, MODEL_FILE, ModelCard, model_file, read_card
from grading.network.columns import INPUTS, Columns, incomparable, removed_by
from grading.network.digest import SEGMENT_SECONDS, Digest
from grading.network.explain.influences import segment_effects, strongest
from grading.network.explain.shortfalls import find_shortfalls
from grading.network.weights import Weights

# How far from the course's mean a poor or a good picture lies.
EXTREME_SPREADS = 2
# With less than this share of what a head goes by, it has nothing to say.
MIN_SHARE_LEFT = 1 / 3


@dataclass(frozen=True)
class Prediction:
    probability: float
    segments: tuple[SegmentScore, ...]
    shortfalls: tuple[str, ...]
    influences: tuple[Influence, ...]
    channel_effects: dict[str, float]
    levels: dict[str, ProposedLevel]
    familiar: bool


@dataclass(frozen=True, eq=False)
class Model:
    card: ModelCard
    weights: Weights

    def predict(self, features: Features, criteria: Criteria | None = None) -> Prediction:
        """Of the criteria, it reads only what is waived and what is off."""
        criteria = criteria or Criteria()
        network, calibrator = self.weights.network, self.weights.calibrator
        digest = self._digest(features, criteria)
        segments = network.inputs.of(digest)
        logits = network.head.logits(segments)
        probability = float(calibrator.probabilities(logits.mean()))
        effects = segment_effects(network.head, segments, digest)
        effects = {channel: calibrator.slope * each for channel, each in effects.items()}
        scores = zip(digest.starts.tolist(), calibrator.probabilities(logits).tolist(), strict=True)
        return Prediction(
            probability=probability,
            segments=tuple(
                SegmentScore(
                    float(start), min(start + SEGMENT_SECONDS, digest.seconds), round(p, 3)
                )
                for start, p in scores
            ),
            shortfalls=find_shortfalls(network.head, segments, digest, criteria),
            influences=strongest(effects, digest),
            channel_effects={name: round(float(each.sum()), 3) for name, each in effects.items()},
            levels=dict(self._levels(segments.mean((0, 1)), probability, digest.removed)),
            familiar=self.weights.familiarity.knows(digest, criteria.waives("seconds"))
            and (digest.language in self.card.languages or "sound" in criteria.waived),
        )

    def _levels(
        self, means: np.ndarray, probability: float, removed: frozenset[str]
    ) -> Iterator[tuple[str, ProposedLevel]]:
        for key, head in self.weights.scales.items():
            if self._enough_is_left(head.weights, removed):
                scale = self.card.scales[key]
                found = head.propose(means, scale.pass_from, probability)
                yield key, replace(found, name=scale.names[found.level] if scale.names else "")

    def can_read(self, made_by: MadeBy, waived: Collection[str] = ()) -> bool:
        """False if nearly all that it has learnt is waived, or was made by other parts."""
        return self._enough_is_left(self._sensitivity, self.unread_inputs(made_by, waived))

    def unread_inputs(self, made_by: MadeBy, waived: Collection[str] = ()) -> frozenset[str]:
        """Like what is waived, an input that cannot be read never counts against the student."""
        retired = set(self.card.inputs).difference(INPUTS)
        return removed_by(waived) | incomparable(made_by, self.card.made_by) | retired

    def depends_on_picture(self, features: Features, criteria: Criteria) -> bool:
        """Whether a poor picture and a good one would give different verdicts."""
        network, digest = self.weights.network, self._digest(features, criteria)
        columns = self._columns.reduced
        segments, movable = network.inputs.of(digest), ~columns.among(digest.removed)
        good = EXTREME_SPREADS * np.sign(self._sensitivity)
        worst, best = (
            network.head.logits(np.where(movable & columns.from_picture, end, segments)).mean()
            for end in (-good, good)
        )
        log_odds = self.weights.calibrator.log_odds
        return bool(log_odds(worst) < 0 <= log_odds(best))

    def _digest(self, features: Features, criteria: Criteria) -> Digest:
        return Digest.of(
            features, self.unread_inputs(features.made_by, criteria.waived), self._columns
        )

    def _enough_is_left(self, sensitivity: np.ndarray, removed: frozenset[str]) -> bool:
        left = sensitivity[~self._columns.reduced.among(removed)]
        return bool(np.linalg.norm(left) >= MIN_SHARE_LEFT * np.linalg.norm(sensitivity))

    @cached_property
    def _columns(self) -> Columns:
        return Columns(self.card.inputs)

    @cached_property
    def _sensitivity(self) -> np.ndarray:
        """How far a spread of each input moves the logit; not at all if training never saw it."""
        network = self.weights.network
        steps = np.diag(network.inputs.projection.any(0) / 2)[:, None].repeat(SEGMENT_SECONDS, 1)
        return network.head.logits(steps) - network.head.logits(-steps)

    def save(self, folder: str | PathLike[str]) -> Path:
        file = Path(folder, MODEL_FILE)
        file.parent.mkdir(parents=True, exist_ok=True)
        # An earlier model stays whole until the new one is.
        partial = file.with_suffix(".partial")
        card = {CARD_KEY: json.dumps(self.card.as_dict())}
        partial.write_bytes(save(self.weights.arrays(), card))
        return partial.replace(file)


def load_model(path: str | PathLike[str]) -> Model:
    """Read the folder that `cies train` wrote, or the file in it."""
    card = read_card(path)
    scales = [key for key, scale in card.scales.items() if scale.proposed]
    try:
        weights = Weights.from_arrays(load_file(model_file(path)), Columns(card.inputs), scales)
        if weights.version != card.version:
            raise ValueError("the weights are not those that the card describes")
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise BadInput(path, "This model's file is damaged. Train or copy it again.") from error
    return Model(card, weights)
