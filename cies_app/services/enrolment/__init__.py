"""Seats, grants and invitations, whoever gives them."""
