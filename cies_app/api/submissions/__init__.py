"""Handing in, feedback, comments and appeals."""
