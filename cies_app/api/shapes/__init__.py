"""The shapes that several groups of endpoints send."""
