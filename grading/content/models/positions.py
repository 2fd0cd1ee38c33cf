"""DeBERTa's relative positions, which its graph and its training share."""

import numpy as np

# As in the judge's configuration. Its table has a row for each bucket in each direction.
BUCKETS = 256
MAX_TOKENS = 512


def relative_positions(tokens: int) -> tuple[np.ndarray, slice]:
    """For each query and key a row, counted within the slice of the table that is in use.

    A short text uses few rows, and multiplying by the others would take a fifth of the time.
    """
    offsets = np.subtract.outer(np.arange(tokens), np.arange(tokens))
    exact = BUCKETS // 2
    growth = np.log(np.maximum(abs(offsets), exact) / exact) / np.log((MAX_TOKENS - 1) / exact)
    buckets = np.minimum(abs(offsets), exact) + np.ceil(growth * (exact - 1)).astype(np.int64)
    reach = int(buckets.max())
    return np.sign(offsets) * buckets + reach, slice(BUCKETS - reach, BUCKETS + reach + 1)
