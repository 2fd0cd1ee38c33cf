"""Videos graded in earlier terms, imported to train a course's model."""
