"""The other ways of scoring that `cies oral train --compare` tests on the same folds."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from sklearn.base import RegressorMixin, clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from torch import nn

from grading.oral.learning.examples import Example, as_rated, scores_of
from grading.oral.learning.validation import Method
from grading.oral.published.cepstra import with_differences
from grading.oral.published.method import published_method


def _cepstral_summary(example: Example) -> np.ndarray:
    frames = with_differences(example.cepstra).numpy()
    return np.concatenate([frames.mean(axis=0), frames.std(axis=0), example.evidence.prosody])


def _encoder_summary(example: Example) -> np.ndarray:
    return np.concatenate([example.evidence.means, example.evidence.spreads])


def _classical_method(
    regressor: RegressorMixin,
    summary: Callable[[Example], np.ndarray],
    known: Sequence[Example],
    unseen: Sequence[Example],
) -> np.ndarray:
    known = as_rated(known)
    model = make_pipeline(StandardScaler(), MultiOutputRegressor(clone(regressor)))
    model.fit([summary(example) for example in known], scores_of(known))
    return model.predict([summary(example) for example in unseen])


_SUPPORT_VECTORS = SVR(C=3, epsilon=0.3)
_FOREST = RandomForestRegressor(min_samples_leaf=3, max_features=0.3, random_state=0)

RIVALS: dict[str, Method] = {
    "GRU, speech and text (published)": partial(published_method, nn.GRU, True),
    "LSTM, speech and text": partial(published_method, nn.LSTM, True),
    "GRU, speech alone": partial(published_method, nn.GRU, False),
    "SVR, MFCC and prosody": partial(_classical_method, _SUPPORT_VECTORS, _cepstral_summary),
    "Random forest, MFCC and prosody": partial(_classical_method, _FOREST, _cepstral_summary),
    "SVR, Whisper encoder": partial(_classical_method, _SUPPORT_VECTORS, _encoder_summary),
}
