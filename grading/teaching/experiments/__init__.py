"""The published experiments, repeated on a unit's own ratings."""
