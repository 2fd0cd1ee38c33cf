"""Mel-frequency cepstral coefficients: 13 a frame, and 39 with their two differences."""

import numpy as np
import torch
from torchaudio.functional import compute_deltas
from torchaudio.transforms import MFCC

from grading.runtime.threads import torch_threads

COEFFICIENTS = 13
FRAME_VALUES = 3 * COEFFICIENTS
MEL_BANDS = 40
WINDOW_SECONDS = 0.025
HOP_SECONDS = 0.01


@torch_threads()
def cepstra(sound: np.ndarray, rate: int) -> np.ndarray:
    """A row a frame. Half precision, as a whole corpus of them is held in memory."""
    window, hop = round(WINDOW_SECONDS * rate), round(HOP_SECONDS * rate)
    bands = {"n_fft": window, "hop_length": hop, "n_mels": MEL_BANDS}
    return MFCC(rate, COEFFICIENTS, melkwargs=bands)(torch.from_numpy(sound)).T.half().numpy()


@torch_threads()
def with_differences(coefficients: np.ndarray) -> torch.Tensor:
    still = torch.from_numpy(coefficients).float().T
    moving = compute_deltas(still)
    return torch.cat([still, moving, compute_deltas(moving)]).T
