"""The table's way to a service: one that it starts itself, or one elsewhere that the supervisor has accepted."""

import logging
import secrets
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health_pb2, health_pb2_grpc

from config.errors import UserError
from config.secrets import secret_for
from config.settings import Remote
from hardware.services.serving import OPTIONS, SECRET_KEY

START_S, REACH_S = 30, 3
# The name in every service's certificate. Trust rests on the certificate that was accepted, not on a name.
TLS_NAME = "tablecoach"

log = logging.getLogger(__name__)


class Link(ABC):
    def __init__(self, description: ServiceDescriptor, secret: str) -> None:
        self._description, self.metadata = description, [(SECRET_KEY, f"Bearer {secret}")]
        self._channel: grpc.Channel | None = None

    @abstractmethod
    def connected(self) -> AbstractContextManager[None]:
        """Once it is healthy. Raises OSError or RpcError if it never is."""

    @abstractmethod
    def kill(self) -> None:
        """End it from another thread."""

    def call(self, name: str, request: Any, timeout_s: float | None) -> Any:
        """The answer, or for a stream an iterator of them. Raises RpcError."""
        if not (channel := self._channel):
            raise grpc.RpcError
        method = self._description.methods_by_name[name]
        make = channel.unary_stream if method.server_streaming else channel.unary_unary
        path, parse = f"/{self._description.full_name}/{name}", GetMessageClass(method.output_type).FromString
        try:
            return make(path, type(request).SerializeToString, parse)(
                request, timeout=timeout_s, metadata=self.metadata
            )
        except ValueError:  # The channel has just been closed.
            raise grpc.RpcError from None

    @contextmanager
    def _using(self, channel: grpc.Channel, timeout_s: float) -> Iterator[None]:
        with channel:
            request = health_pb2.HealthCheckRequest(service=self._description.full_name)
            health_pb2_grpc.HealthStub(channel).Check(request, timeout=timeout_s, metadata=self.metadata)
            self._channel = channel
            try:
                yield
            finally:
                self._channel = None


class ServiceProcess(Link):
    """One launch of a module that calls `serve_launcher`, with a secret of its own."""

    def __init__(self, module: str, arguments: Sequence[str], description: ServiceDescriptor) -> None:
        self._secret = secrets.token_hex(32)
        super().__init__(description, self._secret)
        command = [sys.executable, "-P", "-m", module, *arguments]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
        )
        self.port: int | None = None

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Afterwards the process is gone."""
        with self.process:
            assert self.process.stdin
            assert self.process.stdout
            (copier := threading.Thread(target=self._copy_to_log, name="service-log", daemon=True)).start()
            try:
                self.process.stdin.write(f"{self._secret}\n".encode())
                if not (port := self.process.stdout.readline().strip()).isdigit():
                    raise OSError("it ended as it started")
                self.port = int(port)
                with self._using(grpc.insecure_channel(f"127.0.0.1:{self.port}", OPTIONS), START_S):
                    yield
            finally:
                self.kill()
                copier.join(1)

    def kill(self) -> None:
        self.process.kill()

    def _copy_to_log(self) -> None:
        assert self.process.stderr
        with suppress(ValueError):  # The pipe has been closed, because a process that the service started holds it.
            for line in self.process.stderr:
                log.warning(line.decode(errors="replace").rstrip())


class RemoteService(Link):
    def __init__(self, remote: Remote, description: ServiceDescriptor, secret: str | None = None) -> None:
        super().__init__(description, secret or secret_for(remote.address) or "")
        if remote.certificate:
            trust = grpc.ssl_channel_credentials(remote.certificate.encode())
            self._way = grpc.secure_channel(
                remote.address, trust, [*OPTIONS, ("grpc.ssl_target_name_override", TLS_NAME)]
            )
        else:
            self._way = grpc.insecure_channel(remote.address, OPTIONS)

    @contextmanager
    def connected(self) -> Iterator[None]:
        try:
            with self._using(self._way, REACH_S):
                yield
        except ValueError:  # It was killed meanwhile.
            raise grpc.RpcError from None

    def kill(self) -> None:
        self._way.close()


def try_remote(remote: Remote, description: ServiceDescriptor, secret: str | None = None) -> None:
    """Raises UserError unless it is that kind of service, and takes the secret."""
    causes = {
        grpc.StatusCode.UNAUTHENTICATED: "refuses that secret. Enter the one that tablecoach serve has printed",
        grpc.StatusCode.NOT_FOUND: "is another kind of service",
    }
    try:
        with RemoteService(remote, description, secret).connected():
            pass
    except grpc.RpcError as error:
        cause = causes.get(
            error.code() if isinstance(error, grpc.Call) else None,
            "does not answer, or has another certificate. Check that it runs",
        )
        raise UserError(f"{remote.address} {cause}.") from None
