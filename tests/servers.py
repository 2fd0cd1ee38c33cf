"""Real PostgreSQL, Redis, RabbitMQ and S3 servers on loopback, each with its data in one folder.

Each is a context manager, has a `url`, and can be stopped and started again with what it held.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from random import SystemRandom
from tempfile import TemporaryDirectory

from tests.processes import PATIENCE_SECONDS, wait_for
from tests.recordings import require

LOOPBACK = "127.0.0.1"
SEAWEEDFS = Path("~/.cache/cies/seaweedfs/bin").expanduser()
_given_ports = set()


def lasting_port():
    """Below those that the system hands out, so no client takes it while its server restarts."""
    while True:
        port = SystemRandom().randrange(10_000, 30_000)
        with suppress(OSError), socket.create_server((LOOPBACK, port)):
            if port not in _given_ports:
                _given_ports.add(port)
                return port


def program(name, *folders):
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    require(found, name)
    return found


def certificate(folder, name, address=LOOPBACK):
    """Self-signed. Its key is beside it, with the suffix .key."""
    command = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=server"
    files = ["-keyout", folder / f"{name}.key", "-out", folder / f"{name}.pem"]
    names = ["-addext", f"subjectAltName=IP:{address}"]
    subprocess.run(
        [program("openssl"), *command.split(), *names, *files], check=True, capture_output=True
    )
    return folder / f"{name}.pem"


class Server:
    orderly_stop = signal.SIGTERM
    user = None

    def __init__(self):
        self.port = lasting_port()
        self.process = None

    def __enter__(self):
        with ExitStack() as stack:
            # Not under pytest's folders, which another user cannot enter.
            self.folder = Path(stack.enter_context(TemporaryDirectory(prefix="cies-server-")))
            stack.callback(self.stop, signal.SIGKILL)
            self.prepare()
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def prepare(self):
        pass

    def variables(self):
        return {}

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                [str(part) for part in self.command()],
                env=os.environ | {name: str(value) for name, value in self.variables().items()},
                cwd=self.folder,
                user=self.user,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

        def is_up():
            assert self.process.poll() is None, log.read_text()
            return self.answers()

        wait_for(is_up, log.read_text)

    def stop(self, how=None):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, how or self.orderly_stop)
            self.process.wait(PATIENCE_SECONDS)


class Postgres(Server):
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.name == "posix" and os.geteuid() == 0 else None

    def __init__(self):
        super().__init__()
        self._numbers = count(1)
        self.url = f"postgresql://cies@{LOOPBACK}:{self.port}/postgres"

    @staticmethod
    def _program(name):
        return program(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))

    def prepare(self):
        initdb = self._program("initdb")
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=cies", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [initdb, *options, "data"],
            cwd=self.folder,
            user=self.user,
            check=True,
            capture_output=True,
        )

    def command(self):
        return [
            *(self._program("postgres"), "-D", "data", "-h", LOOPBACK, "-p", self.port),
            *("-c", "unix_socket_directories=", "-c", "fsync=off", "-c", "jit=off"),
        ]

    def answers(self):
        import psycopg

        with suppress(psycopg.OperationalError):
            return self.query("SELECT 1")
        return False

    def stop(self, how=None):
        """Without a checkpoint, as in a crash. Its children are outside its process group."""
        super().stop(signal.SIGQUIT)

    def query(self, sql, *parameters, url=None):
        import psycopg

        with psycopg.connect(url or self.url, autocommit=True) as connection:
            cursor = connection.execute(sql, parameters or None)
            return cursor.fetchall() if cursor.description else None

    def new_database(self):
        """The URL of an empty one."""
        name = f"site{next(self._numbers)}"
        self.query(f"CREATE DATABASE {name}")
        return f"{self.url.rpartition('/')[0]}/{name}"


class Redis(Server):
    """It saves nothing, so a restart empties it."""

    @property
    def url(self):
        return f"redis://{LOOPBACK}:{self.port}/0"

    def command(self):
        return [program("redis-server"), "--bind", LOOPBACK, "--port", self.port, "--save", ""]

    def client(self):
        from redis import Redis

        return Redis.from_url(self.url)

    def answers(self):
        from redis import RedisError

        with suppress(RedisError), self.client() as client:
            return client.ping()
        return False


class RabbitMQ(Server):
    """With a port mapper of its own, since Erlang's would outlive it and listen everywhere."""

    @property
    def url(self):
        return f"amqp://guest:guest@{LOOPBACK}:{self.port}/"

    def prepare(self):
        self._mapper_port, self._node_port = lasting_port(), lasting_port()
        (self.folder / "rabbitmq.conf").write_text(
            f"listeners.tcp.1 = {LOOPBACK}:{self.port}\n"
            f"distribution.listener.interface = {LOOPBACK}\n"
        )
        (self.folder / "plugins").write_text("[].")

    def command(self):
        # The one on the path changes user, and drops the environment.
        server = program("rabbitmq-server", "/usr/lib/rabbitmq/bin")
        return ["sh", "-c", '"$1" & exec "$2"', "sh", program("epmd"), server]

    def variables(self):
        return {
            "HOME": self.folder,
            "ERL_EPMD_ADDRESS": LOOPBACK,
            "ERL_EPMD_PORT": self._mapper_port,
            "RABBITMQ_NODENAME": "cies@localhost",
            "RABBITMQ_DIST_PORT": self._node_port,
            "RABBITMQ_CONF_ENV_FILE": os.devnull,
            "RABBITMQ_CONFIG_FILE": self.folder / "rabbitmq.conf",
            "RABBITMQ_ENABLED_PLUGINS_FILE": self.folder / "plugins",
            "RABBITMQ_MNESIA_BASE": self.folder / "data",
            "RABBITMQ_LOG_BASE": self.folder,
            "RABBITMQ_LOGS": "-",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": (
                "+S 1 +sbwt none +sbwtdcpu none +sbwtdio none -start_epmd false "
                "-kernel inet_dist_use_interface {127,0,0,1}"
            ),
        }

    def connection(self):
        import pika

        return pika.BlockingConnection(pika.URLParameters(self.url))

    def answers(self):
        from pika.exceptions import AMQPError

        with suppress(OSError, AMQPError), socket.create_connection((LOOPBACK, self.port)):
            self.connection().close()
            return True
        return False


class ObjectStore(Server):
    """SeaweedFS, which checks each request's signature."""

    KEY, SECRET = "cies-test-key", "cies-test-secret"
    # Under it, a bucket is a host. No resolver knows it, so take the server for a proxy.
    DOMAIN = "s3.invalid"

    def __init__(self):
        super().__init__()
        self._numbers = count(1)
        self.endpoint = f"http://{LOOPBACK}:{self.port}"
        self.url = self.new_place()

    def new_place(self):
        """The URL of an empty prefix. One bucket serves all, since each takes its own volumes."""
        server = f"http://{self.KEY}:{self.SECRET}@{LOOPBACK}:{self.port}"
        return f"{server}/cies/site{next(self._numbers)}"

    def prepare(self):
        identity = {
            "name": "cies",
            "credentials": [{"accessKey": self.KEY, "secretKey": self.SECRET}],
            "actions": ["Admin", "Read", "List", "Tagging", "Write"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        roles = ("master", "volume", "filer")
        self._ports = {
            f"{role}.port{kind}": lasting_port() for role in roles for kind in ("", ".grpc")
        }
        self._ports |= {"s3.port": self.port, "s3.port.grpc": lasting_port(), "s3.port.iceberg": 0}
        self.tls_port = self._ports["s3.port.https"] = lasting_port()
        self.ca_file = certificate(self.folder, "s3")

    def command(self):
        return [
            *(program("weed", SEAWEEDFS), f"-logdir={self.folder}", "server", "-dir=.", "-s3"),
            *(f"-ip={LOOPBACK}", f"-ip.bind={LOOPBACK}", "-master.telemetry=false"),
            *("-s3.config=s3.json", "-master.peers=none", "-master.volumeSizeLimitMB=1024"),
            *("-volume.max=32", "-volume.minFreeSpace=10MiB", "-volume.preStopSeconds=0"),
            *(f"-s3.domainName={self.DOMAIN}", "-s3.cert.file=s3.pem", "-s3.key.file=s3.key"),
            *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"),
            *(f"-{name}={port}" for name, port in self._ports.items()),
        ]

    def stop(self, how=None):
        super().stop(how)
        # It has no option for where these go.
        for port in getattr(self, "_ports", {}).values():
            for leftover in Path("/tmp").glob(f"seaweedfs-*-grpc-{port}.sock"):
                leftover.unlink()

    def client(self):
        import boto3

        return boto3.Session(self.KEY, self.SECRET, region_name="us-east-1").client(
            "s3", endpoint_url=self.endpoint
        )

    def answers(self):
        from botocore.exceptions import BotoCoreError, ClientError

        with (
            suppress(OSError, BotoCoreError, ClientError),
            socket.create_connection((LOOPBACK, self.port)),
        ):
            client = self.client()
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket="cies")
            return client.put_object(Bucket="cies", Key="ready", Body=b"ready")
        return False

    def names_at(self, url):
        prefix = f"{url.rpartition('/')[2]}/"
        pages = (
            self.client().get_paginator("list_objects_v2").paginate(Bucket="cies", Prefix=prefix)
        )
        return {key.removeprefix(prefix) for key in pages.search("Contents[].Key") if key}
