"""Why Kerberos refused a ticket, in words that may be logged.

The library's own words quote names from the ticket. Its codes say nothing, since SPNEGO numbers
them anew in each process.
"""

NO_KEY = "the keytab has no key for HTTP/ and a host name"
OTHER_KEY = "the keytab's key is not the one that the KDC has; export the keytab again"
OTHER_SERVICE = "it is for a service other than the keytab's HTTP/ names; check the host name"
CLOCKS = "the clocks of this machine, the person's computer and the KDC differ"
REPLAYED = "it has been used before"
NOT_KERBEROS = "the browser sent something other than Kerberos, such as NTLM"
# The first of MIT Kerberos's phrases that the error holds gives the cause.
CAUSES = {
    "ticket is likely out of date": "it was made with an older key; the person needs a new ticket",
    "keytab is likely out of date": OTHER_KEY,
    "cannot decrypt ticket": OTHER_KEY,
    "not with enctype": "the keytab has no key of its encryption type",
    "does not match server principal": OTHER_SERVICE,
    "not found in keytab": OTHER_SERVICE,
    "No key table entry": NO_KEY,
    "nonexistent or empty": NO_KEY,
    "key table format": "the keytab's file is not a keytab",
    "Clock skew": CLOCKS,
    "not yet valid": CLOCKS,
    "Ticket expired": "it has expired",
    "is a replay": REPLAYED,
    "integrity check failed": "it was damaged on its way",
}


def cause_of(error: Exception) -> str:
    words = str(error)
    unknown = f"GSSAPI failed with {type(error).__name__}; setting KRB5_TRACE says more"
    return next((cause for phrase, cause in CAUSES.items() if phrase in words), unknown)
