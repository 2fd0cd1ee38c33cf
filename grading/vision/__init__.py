"""The presenter in the picture: where they are, which way they face, how they move."""
