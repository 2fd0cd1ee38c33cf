"""Training a course's model, and testing it on students that it has not seen."""
