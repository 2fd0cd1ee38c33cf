"""Email to students and teachers."""
