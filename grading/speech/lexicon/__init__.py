"""What is known of words: their lemmas, their sounds, and how figures and signs are said."""
