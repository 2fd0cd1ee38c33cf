"""An assignment's hand-ins and results."""
