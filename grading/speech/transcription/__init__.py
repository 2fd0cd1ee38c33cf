"""From speech to timed words."""
