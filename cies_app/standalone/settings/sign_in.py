"""Ways in beside a local password: a directory, Kerberos and LTI."""
