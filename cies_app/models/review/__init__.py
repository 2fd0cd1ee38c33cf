"""What markers and students add to a hand-in, and its place in the queue."""
