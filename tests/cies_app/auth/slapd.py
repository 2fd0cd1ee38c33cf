"""A real OpenLDAP server on loopback, which takes passwords over TLS alone."""

import os
import shutil
import socket
import subprocess
from contextlib import suppress

from tests.processes import wait_for
from tests.servers import certificate, lasting_port

PATH = f"{os.environ['PATH']}:/usr/sbin"
UNCERTIFIED_HOST = "127.0.0.2"
ROOT = "dc=example,dc=edu"
PEOPLE, GROUPS = f"ou=people,{ROOT}", f"ou=groups,{ROOT}"
SERVICE, SERVICE_PASSWORD = f"cn=cies,{ROOT}", "the service's password"
# `bind_anon_dn` makes a name with an empty password bind, as Active Directory does.
# The attributes and the class are those of Active Directory that its preset reads.
CONFIGURATION = """
include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
include /etc/ldap/schema/nis.schema
include /etc/ldap/schema/inetorgperson.schema
attributetype (1.2.840.113556.1.4.221 NAME 'sAMAccountName' EQUALITY caseIgnoreMatch
  SYNTAX 1.3.6.1.4.1.1466.115.121.1.15)
attributetype (1.2.840.113556.1.4.2 NAME 'objectGUID' EQUALITY octetStringMatch
  SYNTAX 1.3.6.1.4.1.1466.115.121.1.40)
attributetype (1.2.840.113556.1.4.8 NAME 'userAccountControl' EQUALITY integerMatch
  SYNTAX 1.3.6.1.4.1.1466.115.121.1.27)
attributetype (1.2.840.113556.1.4.656 NAME 'userPrincipalName' EQUALITY caseIgnoreMatch
  SYNTAX 1.3.6.1.4.1.1466.115.121.1.15)
objectclass (1.2.840.113556.1.5.9 NAME 'user' AUXILIARY
  MAY (sAMAccountName $ objectGUID $ userAccountControl $ userPrincipalName))
objectclass (1.2.840.113556.1.3.30 NAME 'computer' AUXILIARY)
modulepath /usr/lib/ldap
moduleload back_mdb
allow bind_anon_dn
TLSCertificateFile {folder}/server.pem
TLSCertificateKeyFile {folder}/server.key
security simple_bind=1
database mdb
dbnosync
suffix "{root}"
rootdn "cn=root,{root}"
rootpw root
directory {folder}
access to attrs=userPassword by anonymous auth by * none
access to * by dn.exact="{service}" read by anonymous auth by * none
"""


def program(name):
    return shutil.which(name, path=PATH)


def group_dn(name):
    return f"cn={name},{GROUPS}"


def password_of(login):
    return f"{login}'s p\u00e4ssword"


class Slapd:
    def __init__(self, folder):
        self.folder, self.ca_file = folder, certificate(folder, "server")
        (folder / "slapd.conf").write_text(
            CONFIGURATION.format(folder=folder, root=ROOT, service=SERVICE)
        )
        self.start()
        self.add(ROOT, objectClass=["dcObject", "organization"], o="Example")
        self.add(SERVICE, objectClass="person", sn="CIES", userPassword=SERVICE_PASSWORD)
        for branch in (PEOPLE, GROUPS):
            self.add(branch, objectClass="organizationalUnit")

    def start(self):
        import ldap

        ports = lasting_port(), lasting_port()
        self.url, self.tls_url = f"ldap://127.0.0.1:{ports[0]}", f"ldaps://127.0.0.1:{ports[1]}"
        addresses, settings = f"{self.url} {self.tls_url}", self.folder / "slapd.conf"
        addresses += " " + addresses.replace("127.0.0.1", UNCERTIFIED_HOST)
        self._process = subprocess.Popen([program("slapd"), "-d0", "-f", settings, "-h", addresses])

        def listens():
            assert self._process.poll() is None, "slapd has ended."
            with suppress(OSError), socket.create_connection(("127.0.0.1", ports[1])):
                return True

        wait_for(listens)
        self.root = ldap.initialize(self.tls_url)
        self.root.set_option(ldap.OPT_X_TLS_CACERTFILE, str(self.ca_file))
        self.root.set_option(ldap.OPT_X_TLS_NEWCTX, 0)
        self.root.simple_bind_s(f"cn=root,{ROOT}", "root")

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def empty(self):
        for branch in (PEOPLE, GROUPS):
            for dn, _ in self.root.search_s(branch, 1):
                self.root.delete_s(dn)

    def add(self, dn, **attributes):
        self.root.add_s(dn, [(name, encoded(given)) for name, given in attributes.items()])
        return dn

    def change(self, dn, **attributes):
        self.root.modify_s(dn, [(2, name, encoded(given)) for name, given in attributes.items()])

    def person(self, login, **attributes):
        from ldap.dn import escape_dn_chars

        usual = {
            "objectClass": "inetOrgPerson",
            "cn": login,
            "givenName": login.title(),
            "sn": "Zh\u0101ng",
            "mail": "someone@example.edu" if not login.isalpha() else f"{login}@example.edu",
            "userPassword": password_of(login),
        }
        return self.add(f"uid={escape_dn_chars(login)},{PEOPLE}", **usual | attributes)

    def group(self, name, *members):
        """Exactly these members from now on."""
        import ldap

        with suppress(ldap.NO_SUCH_OBJECT):
            self.root.delete_s(group_dn(name))
        return self.add(group_dn(name), objectClass="groupOfNames", member=[SERVICE, *members])


def encoded(given):
    values = given if isinstance(given, list) else [given]
    return [value.encode() if isinstance(value, str) else value for value in values]
