"""All that training learns, and its form as named arrays."""

import hashlib
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np

from grading.network.calibration import Calibrator
from grading.network.columns import Columns
from grading.network.explain.novelty import Familiarity
from grading.network.head import Head, Network, weight_shapes
from grading.network.inputs import Inputs
from grading.network.ordinal import OrdinalHead
from grading.network.tasks import Task, Tasks


@dataclass(frozen=True, eq=False)
class Weights:
    network: Network
    calibrator: Calibrator
    familiarity: Familiarity
    scales: dict[str, OrdinalHead]
    # How far the talks' means of each input lay apart. A model without a regression has none.
    spreads: np.ndarray | None = None

    def arrays(self) -> dict[str, np.ndarray]:
        parts = {
            "head": self.network.head.weights,
            "inputs": asdict(self.network.inputs),
            "calibrator": asdict(self.calibrator),
            "familiarity": asdict(self.familiarity),
            **{f"scale.{key}": asdict(head) for key, head in self.scales.items()},
            **{f"task.{n}": asdict(task) for n, task in enumerate(self.network.tasks.each)},
        }
        if self.spreads is not None:
            parts["regression"] = {"spreads": self.spreads, "wording": self.network.wording}
        return {
            f"{part}.{name}": np.ascontiguousarray(array)
            for part, arrays in parts.items()
            for name, array in arrays.items()
        }

    @classmethod
    def from_arrays(
        cls, stored: dict[str, np.ndarray], columns: Columns, scales: list[str]
    ) -> Self:
        def part(prefix: str, kind: Any) -> list[Any]:
            return [stored[f"{prefix}.{field.name}"] for field in fields(kind)]

        inputs, width = Inputs(*part("inputs", Inputs)), len(columns.reduced)
        if inputs.projection.shape != (len(columns), width):
            raise ValueError("these are the weights for other inputs")
        head = {name: stored[f"head.{name}"] for name in weight_shapes(width)}
        count = sum(name.startswith("task.") for name in stored) // len(fields(Task))
        tasks = Tasks(tuple(Task(*part(f"task.{n}", Task)) for n in range(count)))
        wording = stored.get("regression.wording", np.zeros(0))
        if len(wording) != tasks.width:
            raise ValueError("these are the weights for other tasks")
        return cls(
            Network(inputs, Head.from_arrays(head, width), tasks, wording),
            Calibrator(*(number.item() for number in part("calibrator", Calibrator))),
            Familiarity(*part("familiarity", Familiarity)),
            {key: OrdinalHead(*part(f"scale.{key}", OrdinalHead)) for key in scales},
            stored.get("regression.spreads"),
        )

    @property
    def version(self) -> str:
        digest = hashlib.sha256()
        for name, array in sorted(self.arrays().items()):
            digest.update(name.encode() + array.tobytes())
        return digest.hexdigest()[:12]
