"""What goes with a review: evidence, comments, marks and history."""
