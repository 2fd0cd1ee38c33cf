"""What is wrong with a recording's picture."""
