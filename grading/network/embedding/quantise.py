"""Writes the backbone as int8 ONNX beside its weights. Run as a module, on their folder."""

import sys
import tempfile
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from grading.network.embedding.backbone import INT8_FILE, WEIGHTS_FILE, standardised
from grading.network.embedding.resnet import read_resnet

CALIBRATION_IMAGES = 16
SIDE = 224


def quantise(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        exported = Path(scratch, "float.onnx")
        free = torch.export.Dim.DYNAMIC
        torch.onnx.export(
            read_resnet(folder / WEIGHTS_FILE),
            (torch.zeros(2, 3, SIDE, SIDE),),
            exported,
            input_names=["images"],
            dynamic_shapes=({0: free, 2: free, 3: free},),
            external_data=False,
        )
        quantize_static(
            exported,
            folder / INT8_FILE,
            _Calibration(),
            per_channel=True,
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            # Full 8-bit weights overflow on processors without VNNI.
            reduce_range=True,
            nodes_to_exclude=_kept_in_float(onnx.load(exported).graph),
        )


def _kept_in_float(graph: onnx.GraphProto) -> list[str]:
    """The stem and first stage: in int8 they alone take the cosine with float32 down to 0.91."""
    early = takewhile(lambda node: not any("layer2" in name for name in node.input), graph.node)
    pooling = [node for node in graph.node if node.op_type not in ("Conv", "Relu", "Add")]
    return [node.name for node in (*early, *pooling)]


class _Calibration(CalibrationDataReader):
    def __init__(self) -> None:
        self.images = _dead_leaves()

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"images": standardised(image[None])} for image in self.images), None)


def _dead_leaves() -> Iterator[np.ndarray]:
    """Heaps of ellipses have the statistics of photographs, and need no download."""
    random = np.random.default_rng(0)
    for _ in range(CALIBRATION_IMAGES):
        image = np.full((SIDE, SIDE, 3), 128, np.uint8)
        for size in np.sort(8 / random.uniform(0.03, 1, random.integers(20, 300)))[::-1]:
            centre = random.uniform(0, SIDE), random.uniform(0, SIDE)
            shape = centre, (size, size * random.uniform(0.2, 1)), random.uniform(0, 180)
            colour = np.clip(random.uniform(0, 255) + random.normal(0, 25, 3), 0, 255)
            cv2.ellipse(image, shape, colour.tolist(), thickness=-1)
        yield cv2.GaussianBlur(image, (0, 0), random.uniform(0.4, 1.5)).transpose(2, 0, 1) / 255


if __name__ == "__main__":
    quantise(Path(sys.argv[1]))
