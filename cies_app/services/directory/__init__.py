"""The school's LDAP directory: who is in it, and what their groups grant."""
