"""A trained model: what it predicts, and its one file."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from grading.assessment import Influence, ProposedLevel, SegmentScore
from grading.criteria import UNSEEN_PROBLEMS, Criteria
from grading.errors import BadInput
from grading.features import Features
from grading.features.provenance import MadeBy
from grading.features.reliability import problems_among
from grading.findings import Finding
from grading.network.card import CARD_KEY, MODEL_FILE, ModelCard, model_file, read_card
from grading.network.columns import WORDING, Columns
from grading.network.digest import SEGMENT_SECONDS, Digest
from grading.network.explain.influences import segment_effects, strongest
from grading.network.explain.shortfalls import find_shortfalls
from grading.network.ordinal import median_level
from grading.network.reader import Reader
from grading.network.weights import Weights

# How far from the course's mean a poor or a good picture lies.
EXTREME_SPREADS = 2
# Up to this format, a card's figures are for levels that the verdict has weighed.
LAST_WEIGHED_FORMAT = 3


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

    def predict(
        self, features: Features, criteria: Criteria | None = None, findings: Sequence[Finding] = ()
    ) -> Prediction:
        """Of the criteria, it reads the points, the topic, what is waived and what is off."""
        criteria = criteria or Criteria()
        network, calibrator = self.weights.network, self.weights.calibrator
        digest = self._reader.digest(features, criteria, findings)
        segments, wording = network.inputs.of(digest), network.tasks.of(digest)
        from_wording = float(wording @ network.wording)
        logits = network.head.logits(segments) + from_wording
        probability = float(calibrator.probabilities(logits.mean()))
        own_wording = 0.0 if WORDING in digest.removed else from_wording
        effects = segment_effects(network.head, segments, digest)
        effects["content"] += own_wording / len(segments)
        effects = {channel: calibrator.slope * each for channel, each in effects.items()}
        totals = {name: round(float(each.sum()), 3) for name, each in effects.items()}
        scores = zip(digest.starts.tolist(), calibrator.probabilities(logits).tolist(), strict=True)
        return Prediction(
            probability=probability,
            segments=tuple(
                SegmentScore(
                    float(start), min(start + SEGMENT_SECONDS, digest.seconds), round(p, 3)
                )
                for start, p in scores
            ),
            shortfalls=find_shortfalls(network.head, segments, digest, criteria, own_wording),
            influences=strongest(effects, digest),
            channel_effects={name: e for name, e in totals.items() if e or name != "content"},
            levels=dict(self._levels(digest, criteria, probability)),
            familiar=self._is_familiar(digest, criteria),
        )

    def _levels(
        self, digest: Digest, criteria: Criteria, probability: float
    ) -> Iterator[tuple[str, ProposedLevel]]:
        scales, weighed = self.card.scales, self.card.format <= LAST_WEIGHED_FORMAT
        for key, margins in self._reader.margins(digest, criteria, self.weights.scales, scales):
            scale = scales[key]
            found = median_level(margins, scale.pass_from, probability, weighed=weighed)
            yield key, replace(found, name=scale.names[found.level] if scale.names else "")

    def _is_familiar(self, digest: Digest, criteria: Criteria) -> bool:
        new_task = self.card.wording_effect and WORDING in self._reader.absent_from(criteria)
        return self._reader.is_familiar(digest, criteria) and not new_task

    def can_read(
        self, made_by: MadeBy, waived: Collection[str] = (), task: Criteria | None = None
    ) -> bool:
        """False if nearly all that it learnt is waived, made by other parts, or of other tasks."""
        absent = self._reader.absent_from(task) if task else ()
        unread = self.unread_inputs(made_by, waived).union(absent)
        return self._reader.enough_is_left(self._sensitivity, self.card.wording_effect, unread)

    def unread_inputs(self, made_by: MadeBy, waived: Collection[str] = ()) -> frozenset[str]:
        return self._reader.unread_inputs(made_by, waived)

    def depends_on_picture(
        self, features: Features, criteria: Criteria, findings: Sequence[Finding] = ()
    ) -> bool:
        """Whether a poor picture and a good one would give different verdicts."""
        if self.card.takes_no_presenter and problems_among(features, UNSEEN_PROBLEMS):
            return False
        network, digest = self.weights.network, self._reader.digest(features, criteria, findings)
        columns = self._reader.columns.reduced
        from_wording = network.tasks.of(digest) @ network.wording
        segments, movable = network.inputs.of(digest), ~columns.among(digest.removed)
        good = EXTREME_SPREADS * np.sign(self._sensitivity) * self._reader.spreads
        worst, best = (
            network.head.logits(np.where(movable & columns.from_picture, end, segments)).mean()
            for end in (-good, good)
        )
        log_odds = self.weights.calibrator.log_odds
        return bool(log_odds(worst + from_wording) < 0 <= log_odds(best + from_wording))

    @cached_property
    def _reader(self) -> Reader:
        card, weights, network = self.card, self.weights, self.weights.network
        spreads = np.ones(1) if weights.spreads is None else weights.spreads
        about = card.inputs, card.made_by, card.languages
        return Reader(*about, network.inputs, network.tasks, spreads, weights.familiarity)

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
