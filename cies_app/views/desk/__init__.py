"""Marking one hand-in."""
