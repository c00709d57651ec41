"""Running a device in a process of its own, behind gRPC: on loopback, with a secret that is new at each launch."""

import hmac
import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from config.errors import UserError

SECRET_KEY = "authorization"
START_S = 30
OPTIONS = [("grpc.max_receive_message_length", 64 << 20), ("grpc.enable_http_proxy", 0), ("grpc.so_reuseport", 0)]


def serve(description: ServiceDescriptor, servicer: object) -> None:
    """Start serving in the background. The launcher's secret comes on standard input, and the port goes out.

    The process ends when standard input does, so it cannot outlive its launcher.
    """
    gate = _Gate(sys.stdin.readline().strip())
    server = grpc.server(ThreadPoolExecutor(6), interceptors=[gate], options=OPTIONS)
    handlers = {method.name: _handler(method, getattr(servicer, method.name)) for method in description.methods}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(description.full_name, handlers)])
    health_pb2_grpc.add_HealthServicer_to_server(health.HealthServicer(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    # Vendors' libraries print, and nobody reads that pipe any more.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def until_let_go(server: grpc.Server) -> None:
        """It holds on to the server, which would stop if nothing did."""
        sys.stdin.read()
        os._exit(0)

    threading.Thread(target=until_let_go, args=[server], daemon=True).start()


def _handler(method: Any, answer: Callable[[Any], Any]) -> Any:
    def call(request: Any, context: grpc.ServicerContext) -> Any:
        try:
            return answer(request)
        except UserError as error:
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, str(error))

    make = grpc.unary_stream_rpc_method_handler if method.server_streaming else grpc.unary_unary_rpc_method_handler
    return make(
        call, GetMessageClass(method.input_type).FromString, GetMessageClass(method.output_type).SerializeToString
    )


class _Gate(grpc.ServerInterceptor):  # type: ignore[misc]
    def __init__(self, secret: str) -> None:
        self._expected = f"Bearer {secret}".encode()

    def intercept_service(self, proceed: Callable[[Any], Any], details: Any) -> Any:
        if hmac.compare_digest(dict(details.invocation_metadata).get(SECRET_KEY, "").encode(), self._expected):
            return proceed(details)
        return grpc.unary_unary_rpc_method_handler(
            lambda _, context: context.abort(grpc.StatusCode.UNAUTHENTICATED, "The secret is missing or wrong.")
        )


class ServiceProcess:
    """One launch of a module that calls `serve`."""

    def __init__(self, module: str, arguments: Sequence[str], description: ServiceDescriptor) -> None:
        self._description, self._secret = description, secrets.token_hex(32)
        self._metadata = [(SECRET_KEY, f"Bearer {self._secret}")]
        command = [sys.executable, "-P", "-m", module, *arguments]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.port: int | None = None
        self._channel: grpc.Channel | None = None

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Once it is healthy. Afterwards the process is gone. Raises OSError or RpcError if it dies first."""
        with self.process:
            assert self.process.stdin
            assert self.process.stdout
            try:
                self.process.stdin.write(f"{self._secret}\n".encode())
                if not (port := self.process.stdout.readline().strip()).isdigit():
                    raise OSError("it ended as it started")
                self.port = int(port)
                with grpc.insecure_channel(f"127.0.0.1:{self.port}", OPTIONS) as channel:
                    check = health_pb2_grpc.HealthStub(channel).Check
                    check(health_pb2.HealthCheckRequest(), timeout=START_S, metadata=self._metadata)
                    self._channel = channel
                    yield
            finally:
                self._channel = None
                self.kill()

    def call(self, name: str, request: Any, timeout_s: float | None) -> Any:
        """The answer, or for a stream an iterator of them. Raises RpcError."""
        if not (channel := self._channel):
            raise grpc.RpcError
        method = self._description.methods_by_name[name]
        make = channel.unary_stream if method.server_streaming else channel.unary_unary
        path, parse = f"/{self._description.full_name}/{name}", GetMessageClass(method.output_type).FromString
        try:
            return make(path, type(request).SerializeToString, parse)(
                request, timeout=timeout_s, metadata=self._metadata
            )
        except ValueError:  # The channel has just been closed.
            raise grpc.RpcError from None

    def kill(self) -> None:
        self.process.kill()
