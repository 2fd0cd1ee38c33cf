"""The workers that are running."""
