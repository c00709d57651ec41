"""A real PostgreSQL and a real Mosquitto, on loopback, for tests and benchmarks."""

import getpass
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import psycopg

POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None) if sys.platform == "linux" else None
MOSQUITTO = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin")
PASSWORD = "s3cret pass/word"
IN_URL = "s3cret%20pass%2Fword"


class _Server(ABC):
    """Neither runs as root, so each has a folder that another user may reach."""

    command: list[Any]
    stop_signal: str

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tablecoach-"))
        self.as_user: dict[str, Any] = {"user": "nobody", "cwd": "/"} if getpass.getuser() == "root" else {}
        if self.as_user:
            shutil.chown(self.folder, "nobody")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    @abstractmethod
    def answers(self) -> bool: ...

    def start(self) -> None:
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **self.as_user
        )
        while not self.answers():
            assert self.process.poll() is None, f"{self.command[0]} did not start"
            time.sleep(0.05)

    def stop(self) -> None:
        self.process.send_signal(signal.Signals[self.stop_signal])
        self.process.wait()

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(_Server):
    """`stop` is a crash: it writes nothing, and recovers at the next start."""

    stop_signal = "SIGQUIT"

    def __init__(self) -> None:
        super().__init__()
        assert POSTGRES, "scripts/setup-services installs PostgreSQL"
        (self.folder / "password").write_text(PASSWORD)
        initdb: list[Any] = [
            POSTGRES / "initdb",
            "-D",
            self.folder / "db",
            "-U",
            "plant",
            "-E",
            "UTF8",
            "--locale=C",
            "--no-sync",
        ]
        subprocess.run(
            [*initdb, "-A", "scram-sha-256", "--pwfile", self.folder / "password"],
            capture_output=True,
            check=True,
            **self.as_user,
        )
        self.command = [
            POSTGRES / "postgres",
            "-D",
            self.folder / "db",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
        ]
        self.start()

    def connect(self, name: str = "postgres") -> psycopg.Connection[Any]:
        return psycopg.connect(self.url(name), autocommit=True)

    def answers(self) -> bool:
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def url(self, name: str) -> str:
        return f"postgresql://plant:{IN_URL}@127.0.0.1:{self.port}/{name}"

    def run(self, *statements: str) -> None:
        with self.connect() as connection:
            for statement in statements:
                connection.execute(statement)

    def new_plant(self) -> str:
        self.run(f"CREATE DATABASE {(name := f'plant_{uuid.uuid4().hex}')}")
        return self.url(name)

    def cut_connections(self) -> None:
        self.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'tablecoach'")


class Mosquitto(_Server):
    stop_signal = "SIGTERM"

    def __init__(self, more: str = "") -> None:
        super().__init__()
        settings = (
            f"persistence true\npersistence_location {self.folder}/\nallow_anonymous true\nlistener {self.port} "
            "127.0.0.1\n"
        )
        (self.folder / "mosquitto.conf").write_text(settings + more)
        self.command, self.url = [MOSQUITTO, "-c", self.folder / "mosquitto.conf"], f"mqtt://127.0.0.1:{self.port}"
        self.client = ["-h", "127.0.0.1", "-p", str(self.port), "-q", "1"]
        self.start()

    def answers(self) -> bool:
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self.port))
