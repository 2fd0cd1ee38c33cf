"""From a decoder's YUV, in whatever range, matrix and curve, to ordinary 8-bit RGB."""

from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, ColorTrc

# The shares of red and blue in luma, by the matrix codes of ITU-T H.273.
BT709, BT601, BT2020 = (0.2126, 0.0722), (0.299, 0.114), (0.2627, 0.0593)
LUMA_WEIGHTS = {1: BT709, 4: (0.30, 0.11), 5: BT601, 6: BT601, 7: (0.212, 0.087), 9: BT2020}
UNTAGGED_MATRIX = 2
# Players take an untagged picture of this many lines for BT.709, and a smaller one for BT.601.
HD_LINES = 720

HDR_CURVES = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
# ITU-R BT.2408: the light of white paper in HDR, and the display that HLG assumes.
WHITE_NITS, HLG_PEAK_NITS, HLG_GAMMA = 203.0, 1000.0, 1.2
# Light up to this share of white is kept as it is; all above is eased into what is left.
KNEE = 0.6
DISPLAY_GAMMA = 2.4
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


def is_hdr(frame: av.VideoFrame) -> bool:
    return frame.color_trc in HDR_CURVES


def to_rgb(yuv: np.ndarray, source: av.VideoFrame) -> np.ndarray:
    """Convert H x W x 3 samples that were taken from the planes of `source`."""
    untagged = BT709 if min(source.width, source.height) >= HD_LINES else BT601
    matrix = _matrix(
        LUMA_WEIGHTS.get(source.colorspace, BT2020 if is_hdr(source) else untagged),
        source.color_range == ColorRange.JPEG or source.format.name.startswith("yuvj"),
        source.format.components[0].bits,
    )
    rgb = cv2.transform(yuv, matrix)
    if rgb.dtype != np.uint8:
        rgb = cv2.convertScaleAbs(rgb)
    return _tone_mapped(rgb, source.color_trc) if is_hdr(source) else rgb


@cache
def _matrix(weights: tuple[float, float], full_range: bool, bits: int) -> np.ndarray:
    red, blue = weights
    green = 1 - red - blue
    mix = np.array(
        [
            [1, 0, 2 * (1 - red)],
            [1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green],
            [1, 2 * (1 - blue), 0],
        ]
    )
    step = 1 << (bits - 8)
    span = np.full(3, 2**bits - 1) if full_range else np.array([219, 224, 224]) * step
    zero = np.array([0 if full_range else 16, 128, 128]) * step
    gain = mix * 255 / span
    return np.column_stack([gain, -gain @ zero]).astype(np.float32)


def _tone_mapped(rgb: np.ndarray, curve: int) -> np.ndarray:
    light = cv2.transform(cv2.LUT(rgb, _light_table(curve)), BT2020_TO_BT709)
    # A square root is quick, and leaves the shadows enough of the 256 steps for a table to finish.
    root = cv2.convertScaleAbs(cv2.sqrt(np.maximum(light, 0, out=light)), alpha=255)
    return cv2.LUT(root, _gamma_table())


@cache
def _light_table(curve: int) -> np.ndarray:
    """Light from 0 to 1 for each 8-bit signal, by the curves of ITU-R BT.2100."""
    signal = np.linspace(0, 1, 256)
    if curve == ColorTrc.SMPTE2084:
        root = signal ** (32 / 2523)
        ratio = np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)
        nits = 10_000 * ratio ** (8192 / 1305)
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = HLG_PEAK_NITS * np.where(signal <= 0.5, signal**2 / 3, bright) ** HLG_GAMMA
    light = nits / WHITE_NITS
    over = np.maximum(light - KNEE, 0)
    return (np.minimum(light, KNEE) + over / (1 + over / (1 - KNEE))).astype(np.float32)


@cache
def _gamma_table() -> np.ndarray:
    return np.round(255 * np.linspace(0, 1, 256) ** (2 / DISPLAY_GAMMA)).astype(np.uint8)
