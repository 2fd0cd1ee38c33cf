"""Training starts by itself as labels accumulate."""
