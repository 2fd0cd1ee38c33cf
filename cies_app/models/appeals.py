"""A student's appeal and its answer."""
