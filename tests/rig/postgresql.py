"""Debian's PostgreSQL in a folder of its own, set up by the script that deployments use."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pg8000.native
import psutil
from sqlalchemy import make_url

from tests.rig.ports import free_port
from tests.rig.station import certify, until
from wozline.corpus.databases.postgresql import Postgresql
from wozline.corpus.tables.base import Base

DEPLOY = Path(__file__).parents[2] / "deploy"
PASSWORD = "pa55-w0rd-of-the-test"
# It refuses to run as root.
_OWNER = {"user": "postgres", "group": "postgres"} if os.geteuid() == 0 else {}


def _program(name):
    return max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))


class Cluster:
    """Its locale sorts as people do, unlike SQLite."""

    def __init__(self, fsync="off"):
        self._fsync = fsync
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="postgresql-")), free_port()
        self.data = self.folder / "data"
        self._names = (f"study_{number}" for number in itertools.count())
        self._spare = []
        if _OWNER:
            shutil.chown(self.folder, **_OWNER)
        initdb = [_program("initdb"), self.data, "--username=admin", "--no-sync", "--wal-segsize=1"]
        initdb += ["--auth-local=trust", "--auth-host=scram-sha-256", "--encoding=UTF8", "--locale=C.UTF-8"]
        initdb += ["--locale-provider=icu", "--icu-locale=en"]
        subprocess.run(initdb, check=True, cwd=self.folder, stdout=subprocess.DEVNULL, **_OWNER)
        self.start()
        psql = [_program("psql"), "-qX", "-h", self.folder, "-p", str(self.port), "-U", "admin", "postgres"]
        environment = os.environ | {"WOZLINE_DATABASE_PASSWORD": PASSWORD}
        subprocess.run(
            [*psql, "-f", DEPLOY / "postgresql.sql"], check=True, env=environment, stdout=subprocess.DEVNULL
        )
        self.run("CREATE DATABASE migrated TEMPLATE wozline OWNER wozline")
        template = Postgresql(make_url(self.url("migrated")))
        with template.engine.begin() as connection:
            template.migrate(connection)
        template.engine.dispose()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.send_signal(signal.SIGQUIT)
        self._server.wait()
        shutil.rmtree(self.folder)

    def start(self):
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": self.folder,
        }
        settings |= {
            "fsync": self._fsync,
            "shared_buffers": "32MB",
            "autovacuum": "off",
            "max_connections": 200,
        }
        command = [
            _program("postgres"),
            "-D",
            self.data,
            *(f"--{key}={value}" for key, value in settings.items()),
        ]
        with (self.folder / "log").open("a") as log:
            self._server = subprocess.Popen(command, cwd=self.folder, stderr=log, **_OWNER)

        def answers():
            assert self._server.poll() is None, (self.folder / "log").read_text()
            with suppress(pg8000.native.Error):
                return self.run("SELECT 1")

        until(answers, 120)

    def crash(self):
        """As when its machine loses power, but for what the system has not yet written."""
        self._server.send_signal(signal.SIGSTOP)
        processes = psutil.Process(self._server.pid).children()
        for process in (*processes, self._server):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._server.wait()

    @contextmanager
    def encrypted(self):
        """Offers TLS meanwhile, and gives its certificate."""
        for setting, name in zip(("ssl_cert_file", "ssl_key_file"), certify(self.data).values(), strict=True):
            self.run(f"ALTER SYSTEM SET {setting} = '{name}'")
            if _OWNER:
                shutil.chown(self.data / name, **_OWNER)
        self._set("ssl", "on")
        try:
            yield self.data / "cert.pem"
        finally:
            self._set("ssl", "off")

    def _set(self, setting, value):
        self.run(f"ALTER SYSTEM SET {setting} = {value}")
        self.run("SELECT pg_reload_conf()")
        until(lambda: self.run(f"SHOW {setting}") == [[value]])

    def run(self, sql, database="postgres"):
        socket = str(self.folder / f".s.PGSQL.{self.port}")
        with closing(
            pg8000.native.Connection("admin", unix_sock=socket, database=database, ssl_context=False)
        ) as link:
            return link.run(sql)

    def url(self, name):
        return f"postgresql://wozline:{PASSWORD}@127.0.0.1:{self.port}/{name}?sslmode=disable"

    def new_database(self, template="migrated"):
        """The URL of a database with empty tables, or from the template "wozline" with none."""
        if template == "migrated" and self._spare:
            return self._spare.pop()
        name = next(self._names)
        self.run(f"CREATE DATABASE {name} TEMPLATE {template} OWNER wozline")
        return self.url(name)

    def give_back(self, url):
        """Emptying a database is far quicker than making another."""
        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        steps = [f"SELECT pg_terminate_backend(pid) {others}", "COMMENT ON TABLE alembic_version IS NULL"]
        steps += [f"DELETE FROM {table.name}" for table in reversed(Base.metadata.sorted_tables)]
        steps += ["SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"]
        self.run("; ".join(steps), make_url(url).database)
        self._spare.append(url)

    def written_files(self, url):
        """Those of the database, the write-ahead log and the server's own log."""
        self.run("CHECKPOINT")
        ((oid,),) = self.run(f"SELECT oid FROM pg_database WHERE datname = '{make_url(url).database}'")
        return [*(self.data / "base" / str(oid)).iterdir(), *self.data.glob("pg_wal/0*"), self.folder / "log"]
