"""Two real Kerberos realms on loopback, of which the site's trusts the other."""

from base64 import b64encode

from tests.servers import lasting_port

REALM, OTHER_REALM = "EXAMPLE.EDU", "PARTNER.EDU"
SERVICE, SERVICE_PASSWORD = f"HTTP/testserver@{REALM}", "secret"
SALT = f"{REALM}HTTPtestserver"
SPNEGO = "1.3.6.1.5.5.2"


class Realms:
    def __init__(self):
        from k5test import K5Realm

        addresses = {name: f"127.0.0.1:{lasting_port()}" for name in (REALM, OTHER_REALM)}
        clients = {
            "libdefaults": {"dns_canonicalize_hostname": "false", "udp_preference_limit": "1"},
            "realms": {"$realm": None} | {name: {"kdc": at} for name, at in addresses.items()},
            "capaths": {OTHER_REALM: {REALM: "."}},
        }
        self.kdcs = {}
        for name, address in addresses.items():
            own = {"kdc_listen": address, "kdc_tcp_listen": address}
            kdc = self.kdcs[name] = K5Realm(
                name,
                krb5_conf=clients,
                kdc_conf={"realms": {"$realm": own | {"kdc_ports": None, "kdc_tcp_ports": None}}},
                create_user=False,
                create_host=False,
            )
            kdc.addprinc(f"krbtgt/{REALM}@{OTHER_REALM}", "shared")
        self.home, self._caches = self.kdcs[REALM], {}
        for service in (SERVICE, f"host/testserver@{REALM}"):
            self.home.addprinc(service, SERVICE_PASSWORD)
            self.home.extract_keytab(service, self.home.keytab)

    def stop(self):
        for kdc in self.kdcs.values():
            kdc.stop()

    def context(self, principal, service=SERVICE, mechanism=SPNEGO):
        """What a browser holds after its user has run kinit."""
        if principal not in self._caches:
            kdc = self.kdcs[principal.rpartition("@")[2]]
            cache = self._caches[principal] = f"{kdc.tmpdir}/cache{len(self._caches)}"
            kdc.addprinc(principal, "password")
            kdc.kinit(principal, "password", flags=["-c", cache])
        return context_from(self._caches[principal], service, mechanism)

    def keytab(self, path, *entries):
        """Each entry is a principal, a key's version, its type and the password that makes it."""
        # One salt for all, as for the names of one account in Active Directory.
        lines = [
            f"addent -password -p {principal} -k {version} -e {kind} -s {SALT}\n{password}"
            for principal, version, kind, password in entries
        ]
        self.home.run(["ktutil"], input="\n".join([*lines, f"wkt {path}", ""]))
        return str(path)


def context_from(cache, service=SERVICE, mechanism=SPNEGO):
    import gssapi

    oid = gssapi.OID.from_int_seq(mechanism)
    return gssapi.SecurityContext(
        name=gssapi.Name(service, gssapi.NameType.kerberos_principal),
        creds=gssapi.Credentials(usage="initiate", store={"ccache": cache}, mechs=[oid]),
        mech=oid,
    )


def negotiating(token):
    return {"Authorization": f"Negotiate {b64encode(token).decode()}"}
