"""Staff, invitations, single sign-on and tokens."""
