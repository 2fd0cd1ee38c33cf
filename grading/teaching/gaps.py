"""Ratings that a rater left blank, which are NaN in a table."""

import numpy as np


def filled(ratings: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Each gap gets the rater's most typical answer on the same scale, or else the scale's middle.

    It rests on that row alone, so nothing leaks between folds and a model need store nothing.
    """
    ratings = ratings.copy()
    kinds, kind_of = np.unique(scales, axis=0, return_inverse=True)
    for kind, scale in enumerate(kinds):
        part = ratings[:, kind_of == kind]
        gaps = np.isnan(part)
        mean = np.nansum(part, axis=1) / np.maximum((~gaps).sum(axis=1), 1)
        # Of two answers that are as near, the lower, whichever column comes first.
        rising = np.sort(part, axis=1)
        nearest = np.nan_to_num(abs(rising - mean[:, None]).round(9), nan=np.inf).argmin(axis=1)
        typical = np.nan_to_num(rising[np.arange(len(part)), nearest], nan=scale.mean())
        ratings[:, kind_of == kind] = np.where(gaps, typical[:, None], part)
    return ratings


def share_given(ratings: np.ndarray) -> np.ndarray:
    """Of each row's ratings."""
    return 1 - np.isnan(ratings).mean(axis=1)
