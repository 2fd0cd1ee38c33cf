"""The frozen backbone, and the two channels that pass through it."""
