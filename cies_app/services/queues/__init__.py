"""An assignment's hand-ins as a list, and what is done to many at once."""
