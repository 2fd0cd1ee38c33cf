"""Tells a person from a printed face, which can move, grow and fade but never changes shape."""

import cv2
import numpy as np

PATCH_PIXELS = 40  # across a face
RESHAPED_LEVELS = 2.0
ALIGNMENT_STEPS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 1e-4)


def face_patch(rgb: np.ndarray, face_widths: float) -> np.ndarray:
    """A close-up that spans `face_widths`, grey and too coarse to show noise or compression."""
    side = round(PATCH_PIXELS * face_widths)
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    small = cv2.resize(grey, (side, side), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small.astype(np.float32), (0, 0), 1)


def reshaping(before: np.ndarray, after: np.ndarray) -> float:
    """The grey levels by which two patches differ, once position, size and light are matched."""
    margin = (len(before) - PATCH_PIXELS) // 2
    face = before[margin : margin + PATCH_PIXELS, margin : margin + PATCH_PIXELS]
    _, _, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(after, face, cv2.TM_CCOEFF_NORMED))
    warp = np.array([[1, 0, x], [0, 1, y]], np.float32)
    try:
        correlation, _ = cv2.findTransformECC(
            face, after, warp, cv2.MOTION_AFFINE, ALIGNMENT_STEPS, None, 1
        )
    except cv2.error:  # OpenCV's way to say that nothing matches
        correlation = 0
    return float(face.std() * np.sqrt(max(0, 1 - correlation**2)))
