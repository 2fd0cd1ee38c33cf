"""Finds the authenticator in a Negotiate token (RFC 4178, 4121 and 4120).

It is the one part that is new for each sign-in and that nobody can alter. The rest of a token can
be wrapped anew, so a hash of the whole would not recognise a replay.
"""

GSS_TOKEN, AP_REQ, SEQUENCE, OCTET_STRING, OID = 0x60, 0x6E, 0x30, 0x04, 0x06
FIELD = 0xA0
SPNEGO_OID = bytes.fromhex("2b0601050502")
AP_REQ_PREFIX = b"\x01\x00"
TO_MECHANISM_TOKEN = (FIELD + 0, SEQUENCE, FIELD + 2, OCTET_STRING)
TO_CIPHER = (AP_REQ, SEQUENCE, FIELD + 4, SEQUENCE, FIELD + 2, OCTET_STRING)


def authenticator_in(token: bytes) -> bytes:
    """Raises ValueError for anything but Kerberos, bare or inside SPNEGO."""
    mechanism, body = _unwrap(token)
    if mechanism == SPNEGO_OID:
        _, body = _unwrap(_follow(body, TO_MECHANISM_TOKEN))
    if not body.startswith(AP_REQ_PREFIX):
        raise ValueError("not a Kerberos request")
    return _follow(body.removeprefix(AP_REQ_PREFIX), TO_CIPHER)


def _unwrap(token: bytes) -> tuple[bytes, bytes]:
    tag, mechanism, body = _first(_follow(token, (GSS_TOKEN,)))
    if tag != OID:
        raise ValueError("no mechanism")
    return mechanism, body


def _follow(encoded: bytes, tags: tuple[int, ...]) -> bytes:
    for wanted in tags:
        found = []
        while encoded:
            tag, content, encoded = _first(encoded)
            found += [content] if tag == wanted else []
        # Of two, Kerberos might read the other.
        (encoded,) = found
    return encoded


def _first(encoded: bytes) -> tuple[int, bytes, bytes]:
    """The tag and the content of the first DER element, and what follows it."""
    tag, length = encoded[:2]
    start = 2
    if length == 0x80 or tag & 0x1F == 0x1F:
        raise ValueError("not as Kerberos encodes")
    if length > 0x80:
        start += length - 0x80
        length = int.from_bytes(encoded[2:start])
    if start + length > len(encoded):
        raise ValueError("cut short")
    return tag, encoded[start : start + length], encoded[start + length :]
