"""Serving, with the standard health check and reflection. Every call needs the secret."""

import hmac
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from config.errors import UserError

SECRET_KEY = "authorization"
OPTIONS = [("grpc.max_receive_message_length", 64 << 20), ("grpc.enable_http_proxy", 0), ("grpc.so_reuseport", 0)]


class Identity(NamedTuple):
    """For TLS, both in PEM."""

    key: bytes
    certificate: bytes


class Service(NamedTuple):
    """`servicer` has a method for each call. `run` is its main loop, if it has one."""

    description: ServiceDescriptor
    servicer: object
    run: Callable[[], None] = threading.Event().wait  # type: ignore[assignment]


def start_server(
    service: Service, address: str, secret: str, identity: Identity | None = None
) -> tuple[grpc.Server, int]:
    """Returns its port too. It stops when nothing holds on to it."""
    description, server = (
        service.description,
        grpc.server(ThreadPoolExecutor(12), interceptors=[_Gate(secret)], options=OPTIONS),
    )
    handlers = {method.name: _handler(method, getattr(service.servicer, method.name)) for method in description.methods}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(description.full_name, handlers)])
    health_pb2_grpc.add_HealthServicer_to_server(checker := health.HealthServicer(), server)
    checker.set(description.full_name, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection([description.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    try:
        port = (
            server.add_secure_port(address, grpc.ssl_server_credentials([identity]))
            if identity
            else server.add_insecure_port(address)
        )
    except RuntimeError:
        raise UserError(f"{address} is in use, or is not this PC's. Choose another --host or --port.") from None
    server.start()
    return server, port


def serve_launcher(service: Service) -> None:
    """On loopback, for the table that started this process: the secret comes on standard input, and the port goes out.

    The process ends when standard input does, so it cannot outlive its launcher.
    """
    # On Windows, loading a library can hang for as long as another thread waits on standard input itself.
    launcher = os.fdopen(os.dup(sys.stdin.fileno()))
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    server, port = start_server(service, "127.0.0.1:0", launcher.readline().strip())
    print(port, flush=True)
    # Vendors' libraries print, and nobody reads that pipe any more.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def until_let_go(server: grpc.Server) -> None:
        launcher.read()
        os._exit(0)

    threading.Thread(target=until_let_go, args=[server], daemon=True).start()
    try:
        service.run()
    except SystemExit:  # A vendor's library has given up. Its threads would keep the process from ending.
        os._exit(1)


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
