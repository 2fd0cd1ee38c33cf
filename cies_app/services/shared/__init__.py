"""Small rules that many services use."""
