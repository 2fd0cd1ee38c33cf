"""Fitting the scorer to rated recordings."""
