"""Email that waits to be sent."""
