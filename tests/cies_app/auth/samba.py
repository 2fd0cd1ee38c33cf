"""A real Active Directory domain controller: Samba with LDAP and Kerberos alone, on loopback."""

import os
import socket
import subprocess
from contextlib import suppress
from random import SystemRandom

from tests.cies_app.auth.kdc import REALM, context_from
from tests.cies_app.auth.slapd import ROOT, encoded
from tests.recordings import require
from tests.servers import Server, certificate, program

DOMAIN = "CAMPUS"
PEOPLE = f"ou=people,{ROOT}"
STUDENTS = f"cn=students,cn=users,{ROOT}"
# Every account has it.
PASSWORD = "The d0main's p\u00e4ssword"
NORMAL_ACCOUNT, DISABLED, WORKSTATION = 512, 2, 4096
AES_KEYS = 24
KERBEROS_PORT = 88
# Without a server of its own or a forwarder, it asks and answers no DNS.
CONFIGURATION = """
[global]
server role = active directory domain controller
server services = ldap kdc
netbios name = DC
workgroup = {domain}
realm = {realm}
interfaces = {address}/8
bind interfaces only = yes
tls certfile = {folder}/dc.pem
tls keyfile = {folder}/dc.key
tls cafile =
log file = {folder}/log
# A container's file system may refuse Windows permissions, so they go into a file.
vfs objects = dfs_samba4 acl_xattr xattr_tdb
xattr_tdb:file = {folder}/xattr.tdb
{folders}
[sysvol]
path = {folder}/sysvol
[netlogon]
path = {folder}/sysvol/scripts
"""
FOLDERS = (
    *("private dir", "binddns dir", "lock directory", "state directory", "cache directory"),
    *("pid directory", "ncalrpc dir", "winbindd socket directory", "ntp signd socket directory"),
)
CLIENTS = """
[libdefaults]
default_realm = {realm}
dns_lookup_kdc = false
dns_canonicalize_hostname = false
udp_preference_limit = 1
[realms]
{realm} = {{
  kdc = {address}
}}
"""


class DomainController(Server):
    """Its ports are fixed, so it takes a loopback address of its own."""

    def prepare(self):
        require(os.geteuid() == 0, "root, for the ports of a domain controller")
        self._samba = program("samba", "/usr/sbin")
        self.address = "127.{}.{}.{}".format(*SystemRandom().sample(range(1, 255), 3))
        self.url = f"ldap://{self.address}"
        self.ca_file = certificate(self.folder, "dc", self.address)
        self.krb5_conf, self._smb_conf = self.folder / "krb5.conf", self.folder / "smb.conf"
        values = {"domain": DOMAIN, "realm": REALM, "address": self.address, "folder": self.folder}
        folders = "\n".join(f"{name} = {self.folder / name.split()[0]}" for name in FOLDERS)
        self._smb_conf.write_text(CONFIGURATION.format(folders=folders, **values))
        self.krb5_conf.write_text(CLIENTS.format(**values))
        self._tool(
            *("domain", "provision", f"--realm={REALM}", f"--domain={DOMAIN}"),
            *("--dns-backend=NONE", f"--host-ip={self.address}", f"--adminpass={PASSWORD}"),
        )

    def variables(self):
        return {"KRB5_CONFIG": str(self.krb5_conf)}

    def _run(self, *command, **options):
        variables = os.environ | self.variables()
        done = subprocess.run(command, env=variables, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr

    def _tool(self, *arguments):
        self._run(program("samba-tool"), *arguments, f"--configfile={self._smb_conf}")

    def command(self):
        return [self._samba, "--foreground", "--no-process-group", "-Msingle", "-s", self._smb_conf]

    def answers(self):
        import ldap

        with suppress(OSError, ldap.SERVER_DOWN):
            socket.create_connection((self.address, KERBEROS_PORT)).close()
            self.root = ldap.initialize(f"ldaps://{self.address}")
            self.root.set_option(ldap.OPT_REFERRALS, 0)
            self.root.set_option(ldap.OPT_X_TLS_CACERTFILE, str(self.ca_file))
            self.root.set_option(ldap.OPT_X_TLS_NEWCTX, 0)
            return self.root.simple_bind_s(f"Administrator@{REALM}", PASSWORD)
        return False

    def add(self, dn, **attributes):
        self.root.add_s(dn, [(name, encoded(given)) for name, given in attributes.items()])
        return dn

    def change(self, dn, **attributes):
        self.root.modify_s(dn, [(2, name, encoded(given)) for name, given in attributes.items()])

    def account(self, dn, login, **attributes):
        usual = {
            "objectClass": "user",
            "sAMAccountName": login,
            "unicodePwd": f'"{PASSWORD}"'.encode("utf-16-le"),
            "userAccountControl": str(NORMAL_ACCOUNT),
        }
        return self.add(dn, **usual | attributes)

    def join(self, machine, service):
        """A keytab as a joined machine has it: the same keys under two names, its own first."""
        self.account(
            f"cn={machine},cn=computers,{ROOT}",
            f"{machine}$",
            objectClass="computer",
            userAccountControl=str(WORKSTATION),
            servicePrincipalName=service,
            **{"msDS-SupportedEncryptionTypes": str(AES_KEYS)},
        )
        keytab = str(self.folder / f"{machine}.keytab")
        for principal in (f"{machine}$", service):
            self._tool("domain", "exportkeytab", keytab, f"--principal={principal}")
        return keytab

    def context(self, login):
        """What a browser holds after its user has signed in to their computer."""
        cache = str(self.folder / f"{login}.cache")
        self._run(program("kinit"), "-C", "-c", cache, login, input=PASSWORD)
        return context_from(cache)
