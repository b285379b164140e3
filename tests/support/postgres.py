"""A real PostgreSQL on loopback, with a folder and a port of its own."""

import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest

from gm.store import database, revisions
from gm.store.tables import Row
from tests.support.servers import eventually, free_port

QUICK = ("fsync=off", "full_page_writes=off", "shared_buffers=32MB")


def _folder_of_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = debian[-1] if debian else shutil.which("initdb")
    return Path(found).parent if found else pytest.skip("PostgreSQL is not installed")


class Postgres:
    def __init__(self, options=QUICK):
        self.programs, self.options, self.port = _folder_of_programs(), options, free_port()
        self._numbers, self._spare, self.engines = itertools.count(), [], {}

    def __enter__(self):
        # Not under pytest's folder, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="fogpost-postgres-"))
        self._as = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # it refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._as |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        made = ["-D", "data", "-U", "fogpost", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run([self.programs / "initdb", *made, "--locale=C"], check=True, **self._as)
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        where = ("listen_addresses=127.0.0.1", f"port={self.port}", "unix_socket_directories=")
        options = [f"--{option}" for option in (*where, "max_connections=200", *self.options)]
        command = [self.programs / "postgres", "-D", "data", *options]
        self.process = subprocess.Popen(command, **self._as)
        eventually(self._answers, "PostgreSQL")

    def stop(self):
        """As in a crash: no transaction ends, and the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, "PostgreSQL did not start"
        with suppress(psycopg.OperationalError):
            return self.sql("SELECT 1")

    def url(self, name):
        return f"postgresql://fogpost@127.0.0.1:{self.port}/{name}"

    def connected(self):
        return psycopg.connect(self.url("postgres"), autocommit=True)

    def sql(self, statement):
        with self.connected() as connection:
            done = connection.execute(statement)
            return done.fetchall() if done.description else None

    def empty(self, how=""):
        """The URL of a new database."""
        name = f"club{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} {how}")
        return self.url(name)

    def lend(self):
        """A database with empty tables. It is used again, since a new engine starts slowly."""
        if self._spare:
            return self._spare.pop()
        url = self.empty()
        revisions.migrate(url)
        self.engines[url] = database.connect(url)
        return url

    def take_back(self, url):
        with self.engines[url].begin() as connection:
            for table in reversed(Row.metadata.sorted_tables):
                connection.execute(table.delete())
            sequences = "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"
            connection.exec_driver_sql(sequences)
        self._spare.append(url)
