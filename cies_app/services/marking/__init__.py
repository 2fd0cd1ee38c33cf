"""What goes with a review: evidence, comments, second markers and work in bulk."""
