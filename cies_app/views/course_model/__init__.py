"""A course's model, and what it learns from."""
