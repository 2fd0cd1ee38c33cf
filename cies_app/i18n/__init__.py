"""Text, figures and times in the reader's language."""
