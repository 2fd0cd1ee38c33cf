"""A course's model learns from its teachers."""
