"""The figures in the card of the judge of points."""
