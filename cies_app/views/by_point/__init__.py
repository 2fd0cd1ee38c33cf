"""Marking a whole class on one point, or one rubric row, at a time."""
