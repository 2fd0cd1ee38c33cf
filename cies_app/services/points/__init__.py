"""What is kept of each point in each recording, and which ticks count."""
