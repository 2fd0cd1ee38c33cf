"""What the site records about its own running."""
